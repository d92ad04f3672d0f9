import { counted, InputError, note } from '@covtinet/core';
import { peek, readBlocks, splitLines } from '@covtinet/text-files';
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { chooseSplit } from '../named-splits.js';
import { valueToCell, type Format, type RawRow } from './format.js';
import { isRecord, rowsOfDocument, splitsOfDocument } from './json-document.js';
import { flattenTask, isTask } from './label-studio.js';

/** The most characters in a JSON document, which is parsed whole. */
const LONGEST_DOCUMENT = 1 << 28;
const MOST_FIELDS = 1 << 14;
const REMEDY = 'Write one object a line, such as {"text": "…", "label": "…"}.';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity|-?\d[\d.eE+-]*/g;
const HAS_ODD_NUMBER = /[:,[]\s*(?:-?\d{16}|NaN|-?Infinity)/;

/** A long id would be rounded, so it is quoted: a reviver is twice as slow. Python writes a gap as NaN, which JSON lacks. */
function mendNumber(token: string): string {
  if (token.startsWith('"')) return token;
  if (/^-?\d{16,}$/.test(token)) return `"${token}"`;
  return /[NI]/.test(token) ? 'null' : token;
}

function parse(json: string, file: string, line?: number): unknown {
  try {
    return JSON.parse(HAS_ODD_NUMBER.test(json) ? json.replace(STRING_OR_NUMBER, mendNumber) : json);
  } catch (cause) {
    const reason = (cause as Error).message.replace(/\p{Cc}+/gu, ' ');
    throw new InputError('bad-file', `This is not valid JSON: ${reason}.`, {
      file,
      line,
      remedy: REMEDY,
      cause,
    });
  }
}

/** Lays records out under a header that grows with them. */
class RecordTable {
  readonly header: string[] = [];
  readonly annotated = new Set<string>();
  disputed = 0;
  readonly #places = new Map<string, number>();

  /** Rows that are lists have no names, and are read as a CSV's are. */
  constructor(
    private readonly file: string,
    readonly hasLists: boolean,
  ) {}

  toRow(value: unknown, line: number): RawRow {
    const { file, header } = this;
    if (this.hasLists && Array.isArray(value)) return { line, cells: value.map(valueToCell) };
    if (this.hasLists || !isRecord(value))
      throw new InputError('bad-file', 'A row is not a JSON object.', { file, line, remedy: REMEDY });
    const record = isTask(value) ? this.#flatten(value) : value;
    const cells: string[] = [];
    for (const name of Object.keys(record)) {
      let place = this.#places.get(name);
      if (place === undefined) this.#places.set(name, (place = header.push(name) - 1));
      while (cells.length < place) cells.push('');
      cells[place] = valueToCell(record[name]);
    }
    if (header.length <= MOST_FIELDS) return { line, cells };
    throw new InputError('too-large', `The rows have over ${MOST_FIELDS} different fields.`, { file, line });
  }

  #flatten(task: Record<string, unknown>): Record<string, unknown> {
    const { fields, questions, isDisputed } = flattenTask(task);
    for (const question of questions) this.annotated.add(question);
    if (isDisputed) this.disputed++;
    return fields;
  }
}

async function readDocument(blocks: AsyncIterable<string>, file: string): Promise<unknown> {
  let json = '';
  for await (const block of blocks) {
    if ((json += block).length <= LONGEST_DOCUMENT) continue;
    throw new InputError('too-large', 'This JSON array is too long.', {
      file,
      remedy: 'Save it as JSON Lines.',
    });
  }
  return parse(json, file);
}

/** Whether the first two lines that are not blank start one document, and not JSON Lines. */
function isDocument([first = '', second]: string[], extension?: string): boolean {
  if (first.startsWith('[')) return second === undefined || !first.trimEnd().endsWith(']');
  return extension === '.json' && first !== '' && (second === undefined || !first.trimEnd().endsWith('}'));
}

export const read: Format['read'] = async ({ name: file, bytes }, settings, extension) => {
  const { head, all } = await peek(readBlocks(bytes, file, settings), (blocks) =>
    // Two lines tell JSON Lines from one document. A stream's first line must not wait for its second.
    (extension === '.json' ? /\S[^\n]*\n\s*\S/ : /\S/).test(blocks.slice(-2).join('')),
  );
  const opening = splitLines(head.join('').trimStart()).filter((line) => line.trim() !== '');
  let values: unknown[] | undefined;
  let isSplit = false;
  if (isDocument(opening, extension)) {
    const document = await readDocument(all, file);
    const splits = splitsOfDocument(document);
    isSplit = splits.length > 0;
    const part = isSplit
      ? (document as Record<string, unknown>)[chooseSplit(splits, settings.split, file)]
      : document;
    values = rowsOfDocument(part, file);
  }
  const table = new RecordTable(file, values ? Array.isArray(values[0]) : /^\[/.test(opening[0] ?? ''));

  async function* fromLines(): AsyncGenerator<RawRow[]> {
    let line = 0;
    for await (const block of all) {
      const rows: RawRow[] = [];
      for (const json of splitLines(block)) {
        line++;
        if (json.trim() !== '') rows.push(table.toRow(parse(json, file, line), line));
      }
      yield rows;
    }
  }
  async function* rows(): AsyncGenerator<RawRow[]> {
    if (values) yield values.map((value, index) => table.toRow(value, index + 1));
    else yield* fromLines();
    if (table.disputed > 0)
      note(
        settings,
        `${file}: no answer has a majority of the annotators in ${counted(table.disputed, 'task')}.`,
      );
  }
  return {
    header: table.hasLists ? undefined : table.header,
    annotated: table.annotated,
    isSplit,
    rows: rows(),
  };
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
