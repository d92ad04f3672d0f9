import { InputError } from '@covtinet/core';
import { countBreaks, LONGEST_ROW, peek, readBlocks, splitLines } from '@covtinet/text-files';
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import Papa from 'papaparse';
import { DelimitedParser } from './delimited-parser.js';
import { toCells, type Format, type RawRow } from './format.js';
import { guard, isGuarded } from './formula-guard.js';
import { findSeparator } from './separator.js';

type Blocks = AsyncIterable<string> | Iterable<string>;

const SAMPLE_LINES = 100;
const SAMPLE_LENGTH = 1 << 16;
const OPENS_QUOTE = /^"|[\t\n]"/;

const usualSeparator = (extension?: string): string => (extension === '.csv' ? ',' : '\t');

/**
 * Tab-separated files are written both with and without quoting. One counts as quoted only if every field
 * that opens with `"` is well formed, and no two stray quotes merely happen to pair up across whole rows.
 */
async function isQuoted(blocks: Blocks): Promise<boolean> {
  const parser = new DelimitedParser();
  for await (const block of blocks) {
    const rows = parser.parse(block, { separator: '\t', quoted: true });
    // Where rows end with CRLF, as ours and Excel's do, a bare LF is a break within a text.
    const rowEnd = block.endsWith('\r\n') ? '\r\n' : '\n';
    if (parser.malformed || parser.rest.length > LONGEST_ROW || rows.some((row) => swallowsRows(row, rowEnd)))
      return false;
  }
  return parser.rest === '';
}

function swallowsRows({ cells }: RawRow, rowEnd: string): boolean {
  if (cells.length === 1 || !cells.some((cell) => cell.includes(rowEnd))) return false;
  const lines = splitLines(`${cells.join('\t')}\n`).filter((line) => line !== '');
  return lines.length > 1 && lines.every((line) => line.split('\t').length === cells.length);
}

async function* parseRows(
  blocks: Blocks,
  separator: string,
  file: string,
  checkQuoting?: () => Promise<boolean>,
): AsyncGenerator<RawRow[]> {
  const parser = new DelimitedParser();
  let quoted = checkQuoting ? undefined : true;
  for await (const block of blocks) {
    // Until a field opens with a quote, both readings agree.
    if (quoted === undefined && OPENS_QUOTE.test(block)) quoted = await checkQuoting!();
    const rows = parser.parse(block, { separator, quoted: quoted ?? false });
    if (parser.malformed || parser.rest.length > LONGEST_ROW) break;
    yield rows;
  }
  if (parser.rest === '') return;
  throw new InputError(
    'bad-file',
    'A quote that opens a field in this row is not closed where the field ends.',
    {
      file,
      line: parser.line,
      remedy: 'Close it, and double each quote inside the field ("").',
    },
  );
}

/** In a file of one column, a bare comma is part of the text. */
async function* rejoin(chunks: AsyncIterable<RawRow[]>, separator: string): AsyncGenerator<RawRow[]> {
  for await (const rows of chunks)
    yield rows.map(({ line, cells }) => ({ line, cells: [cells.join(separator)] }));
}

export const read: Format['read'] = async (source, settings, extension) => {
  const { name, again } = source;
  const { head, all } = await peek(
    readBlocks(source.bytes, name, settings),
    (blocks) => blocks.join('').length >= SAMPLE_LENGTH || countBreaks(blocks.join('')) >= SAMPLE_LINES,
  );
  const start = head.join('');
  const sample = start.slice(0, start.indexOf('\n', SAMPLE_LENGTH) + 1 || undefined);
  const found = findSeparator(sample, usualSeparator(extension), settings);
  const separator = found ?? usualSeparator(extension);

  let rows: AsyncIterable<RawRow[]>;
  if (separator !== '\t') rows = parseRows(all, separator, name);
  else if (again) {
    const silent = { ...settings, onProgress: undefined };
    rows = parseRows(all, separator, name, () => isQuoted(readBlocks(again(), name, silent)));
  } else {
    const { head: blocks } = await peek(all, () => false);
    rows = parseRows(blocks, separator, name, () => isQuoted(blocks));
  }
  return { rows: found ? rows : rejoin(rows, separator) };
};

export const write: NonNullable<Format['write']> = async (path, columns, chunks, extension) => {
  const config = { delimiter: usualSeparator(extension), quotes: isGuarded };
  const toLines = (rows: unknown[][]): string =>
    `${Papa.unparse(
      rows.map((cells) => cells.map(guard)),
      config,
    )}\r\n`;
  async function* text(): AsyncGenerator<string> {
    // Without the byte order mark, Excel reads UTF-8 in the system's code page.
    if (columns.length > 0) yield `\uFEFF${toLines([columns])}`;
    for await (const rows of chunks) yield toLines(toCells(rows, columns));
  }
  await pipeline(text(), createWriteStream(path));
};
