import { InputError } from '@covtinet/core';
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { readBlocks, splitLines } from '../lines.js';
import { peek } from '../peek.js';
import type { Format, RawRow } from './format.js';
import { isRecord, rowsOfDocument } from './json-document.js';

/** The most characters in a JSON array, which is parsed whole. */
const LONGEST_ARRAY = 1 << 28;
const MOST_FIELDS = 1 << 14;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

const isRounded = (value: unknown): boolean => Number.isInteger(value) && !Number.isSafeInteger(value);

/** The records of one line, or of a whole document. */
function parseRecords(json: string, file: string, line?: number): Record<string, unknown>[] {
  const remedy = 'Write one object a line, such as {"text": "…", "label": "…"}.';
  const parse = (text: string): unknown[] =>
    line ? [JSON.parse(text)] : rowsOfDocument(JSON.parse(text), file);
  let records;
  try {
    records = parse(json);
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(
      'bad-file',
      `This is not valid JSON: ${(cause as Error).message.replace(/\p{Cc}+/gu, ' ')}.`,
      {
        file,
        line,
        remedy,
        cause,
      },
    );
  }
  if (!records.every(isRecord))
    throw new InputError('bad-file', 'A row is not a JSON object.', { file, line, remedy });
  if (!records.some((record) => Object.values(record).some(isRounded))) return records;
  // Node 20 hides a number's source text from a reviver, so long ids are put in quotes and parsed again.
  const exact = json.replace(STRING_OR_NUMBER, (token) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token));
  return parse(exact) as typeof records;
}

function toCell(value: unknown): string {
  if (typeof value === 'string') return value;
  return value === null ? '' : JSON.stringify(value);
}

export const read: Format['read'] = async ({ name: file, bytes }, settings, extension) => {
  const header: string[] = [];
  const places = new Map<string, number>();
  function toRow(record: Record<string, unknown>, line: number): RawRow {
    const cells: string[] = [];
    for (const name of Object.keys(record)) {
      let place = places.get(name);
      if (place === undefined) places.set(name, (place = header.push(name) - 1));
      while (cells.length < place) cells.push('');
      cells[place] = toCell(record[name]);
    }
    if (header.length <= MOST_FIELDS) return { line, cells };
    throw new InputError('too-large', `The rows have over ${MOST_FIELDS} different fields.`, { file, line });
  }

  const { head, all } = await peek(readBlocks(bytes, file, settings), (blocks) =>
    // Two lines tell JSON Lines from one document. A stream's first line must not wait for its second.
    (extension === '.json' ? /\S[^\n]*\n\s*\S/ : /\S/).test(blocks.slice(-2).join('')),
  );
  async function* fromLines(): AsyncGenerator<RawRow[]> {
    let line = 0;
    for await (const block of all) {
      const rows: RawRow[] = [];
      for (const json of splitLines(block)) {
        line++;
        if (json.trim() !== '') rows.push(toRow(parseRecords(json, file, line)[0], line));
      }
      yield rows;
    }
  }
  async function* fromArray(): AsyncGenerator<RawRow[]> {
    let json = '';
    for await (const block of all) {
      if ((json += block).length <= LONGEST_ARRAY) continue;
      throw new InputError('too-large', 'This JSON array is too long.', {
        file,
        remedy: 'Save it as JSON Lines.',
      });
    }
    yield parseRecords(json, file).map((record, index) => toRow(record, index + 1));
  }
  const [first, second] = splitLines(head.join('').trimStart()).filter((line) => line.trim() !== '');
  const isWhole =
    first?.startsWith('[') ||
    (extension === '.json' &&
      first !== undefined &&
      (second === undefined || !first.trimEnd().endsWith('}')));
  return { header, rows: isWhole ? fromArray() : fromLines() };
};

export const write: NonNullable<Format['write']> = async (path, _columns, chunks, extension) => {
  async function* lines(): AsyncGenerator<string> {
    for await (const rows of chunks) yield rows.map((row) => `${JSON.stringify(row)}\n`).join('');
  }
  async function* array(): AsyncGenerator<string> {
    let opening = '[';
    for await (const rows of chunks) {
      yield `${opening}\n${rows.map((row) => JSON.stringify(row)).join(',\n')}`;
      opening = ',';
    }
    yield opening === '[' ? '[]\n' : '\n]\n';
  }
  await pipeline(extension === '.json' ? array() : lines(), createWriteStream(path));
};
