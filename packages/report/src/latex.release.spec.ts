// Needs XeLaTeX and pdftotext: Debian's texlive-xetex and poppler-utils.
import { beforeAll, expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { inRepository } from '../../../tools/jest/sample.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { writeStudyReport } from './index.js';

const path = scratchFolder();
const MARKS = String.raw`[a]* \input{x} 5% & $_^~#<|>`;

beforeAll(async () => {
  const saved = readFileSync(new URL('../fixtures/format-1-folds/results.json', import.meta.url), 'utf8');
  const results = JSON.parse(
    saved.replaceAll('"covid"', '"স্বাস্থ্য খবর"').replaceAll('"other"', () => JSON.stringify(MARKS)),
  );
  // Enough rows for several pages.
  results.models = Array.from({ length: 60 }, (_, at) => ({ ...results.models[at % 2], name: `মডেল ${at}` }));
  await writeStudyReport(results, path('paper'));
});

/** Gives the log, and the text of the PDF. */
function compile(folder, name) {
  const run = (...command) => spawnSync(command[0], command.slice(1), { cwd: folder, encoding: 'utf8' });
  expect(run('xelatex', '-interaction=nonstopmode', '-halt-on-error', name)).toMatchObject({ status: 0 });
  const log = readFileSync(`${folder}/${name}.log`, 'utf8');
  expect(log).not.toContain('Missing character');
  expect(run('pdffonts', `${name}.pdf`).stdout).toContain('NotoSansBengali');
  return { log, text: run('pdftotext', `${name}.pdf`, '-').stdout };
}

test('tables.tex compiles with every character, and every table fits its page', () => {
  const { log, text } = compile(path('paper/report'), 'tables');
  expect(log).not.toMatch(/Overfull \\[hv]box \(\d\d/);
  expect(text).toContain('খবর');
  expect(text).toContain(MARKS);
});

test('each table compiles in the tutorial’s document', () => {
  const [, document] = /```latex\n([^]*?)```/.exec(
    readFileSync(inRepository('docs/tutorial-study.md'), 'utf8'),
  );
  const inputs = readdirSync(path('paper/report/tables'))
    .filter((name) => name.endsWith('.tex'))
    .map((name) => `\\input{paper/report/tables/${name}}\n\n`);
  writeFileSync(path('mine.tex'), document.replace('\\end{document}', `\n${inputs.join('')}$&`));
  expect(compile(path(), 'mine').text).toContain('খবর');
});
