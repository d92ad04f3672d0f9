import type { ExportFiles } from '@covtinet/core/node';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Table } from './document.js';
import { isNumeric, oneLine } from './table-formats.js';

const NAMES: Record<string, string> = {
  '\\': 'textbackslash',
  '~': 'textasciitilde',
  '^': 'textasciicircum',
  '<': 'textless',
  '>': 'textgreater',
  '|': 'textbar',
};

const BENGALI = /\p{scx=Bengali}(?:[\p{scx=Bengali}\p{Cf} ]*\p{scx=Bengali})?/gu;
/** polyglossia has a command of this name. */
const IN_BENGALI = '\\textbengali';
const FONT = 'NotoSansBengali.ttf';
const ROWS_A_PAGE = 45;
/** What compiling leaves. Listed among our files, though we write none, these do not stop the folder's replacement. */
const BY_PRODUCTS = ['pdf', 'aux', 'log', 'xdv', 'fls', 'fdb_latexmk', 'synctex.gz'];

const escape = (cell: string | number): string =>
  oneLine(cell)
    .replace(/[\\~^<>|&%$#_{}]/g, (mark) => (NAMES[mark] ? `\\${NAMES[mark]}{}` : `\\${mark}`))
    .replace(BENGALI, (run) => (/\p{sc=Bengali}/u.test(run) ? `${IN_BENGALI}{${run}}` : run));

function tabular(table: Table, rows = table.rows): string {
  // The braces keep a leading [ or * from being read as part of the line break before it.
  const line = (row: Table['rows'][number]): string => `{}${row.map(escape).join(' & ')} \\\\`;
  const alignment = table.columns.map((_, column) => (isNumeric(table, column) ? 'r' : 'l')).join('');
  return [
    `\\begin{tabular}{${alignment}}`,
    '\\toprule',
    line(table.columns),
    '\\midrule',
    ...rows.map(line),
    '\\bottomrule',
    '\\end{tabular}',
  ].join('\n');
}

/** A table to `\input`, for the booktabs package. */
export function toLatex(table: Table): string {
  const body = `${tabular(table)}\n`;
  return body.includes(IN_BENGALI) ? `\\providecommand{${IN_BENGALI}}[1]{#1}%\n${body}` : body;
}

function fontFiles(): ExportFiles {
  const { resolve } = createRequire(import.meta.url);
  const read = (name: string): Uint8Array =>
    readFileSync(resolve(`@expo-google-fonts/noto-sans-bengali/${name}`));
  return { [FONT]: read('400Regular/NotoSansBengali_400Regular.ttf'), 'OFL.txt': read('LICENSE_FONT') };
}

/** `tables.tex`, a whole document of the tables for XeLaTeX, and the font that its Bengali needs. */
export function latexDocument(tables: Table[]): ExportFiles {
  const floats = tables.flatMap((table) =>
    Array.from({ length: Math.ceil(table.rows.length / ROWS_A_PAGE) }, (_, page) => {
      const rows = table.rows.slice(page * ROWS_A_PAGE, (page + 1) * ROWS_A_PAGE);
      const caption = escape(`${table.title}${page > 0 ? ', continued' : ''}. ${table.about ?? ''}`);
      return `\\shown{${caption}}{%\n${tabular(table, rows)}}\n`;
    }),
  );
  const hasBengali = floats.some((float) => float.includes(IN_BENGALI));
  const bengali = String.raw`\newfontfamily\bengalifont{${FONT}}[Path=./, Script=Bengali]
\newcommand{\textbengali}[1]{{\bengalifont #1}}
`;
  const document = String.raw`% Compile this with xelatex, in its own folder.
\documentclass{article}
\usepackage[a4paper, margin=2cm]{geometry}
\usepackage{booktabs, fontspec, graphicx}
${hasBengali ? bengali : ''}% A caption and its table, which shrinks if it is wider than the page.
\newsavebox{\content}
\newcommand{\shown}[2]{\sbox{\content}{#2}\noindent\begin{minipage}{\linewidth}#1\par\medskip
  \ifdim\wd\content>\linewidth\resizebox{\linewidth}{!}{\usebox{\content}}\else\usebox{\content}\fi
  \end{minipage}\par\vspace{2em}}
\raggedbottom
\begin{document}

${floats.join('\n')}
\end{document}
`;
  const byProducts = BY_PRODUCTS.map((ending) => [`tables.${ending}`, () => undefined]);
  return { 'tables.tex': document, ...Object.fromEntries(byProducts), ...(hasBengali && fontFiles()) };
}
