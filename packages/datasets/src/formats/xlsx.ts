import { counted, InputError, listed, note } from '@covtinet/core';
import { namesColumn, placeOf, type Source } from '@covtinet/text-files';
import { unzipSync, zipSync } from 'fflate';
import { writeFile } from 'node:fs/promises';
import { type ReadSettings } from '../options.js';
import { isBlank, toCells, valueToCell, type Format, type RawRow } from './format.js';

/** A workbook is held in memory, so its unpacked size is bounded. */
const MOST_BYTES = 500e6;
/** Excel's own limits. */
const MOST_ROWS = 1_048_576;
const LONGEST_CELL = 32_767;

interface Sheet {
  name: string;
  rows: RawRow[];
}

/** A time is stored as a fraction of a day, so midnight may come as 23:59:59.999. */
function toCell(value: unknown): string {
  return valueToCell(value instanceof Date ? new Date(Math.round(value.getTime() / 1000) * 1000) : value);
}

/** Excel stores 1.1 as 1.1000000000000001. Long ids stay as the file spells them, so as not to be rounded once more. */
const shortestSpelling = (digits: string): string =>
  Math.abs(Number(digits)) < 1e15 ? String(Number(digits)) : digits;

/** read-excel-file cuts references such as `&#128567;`, which openpyxl writes for emoji, to 16 bits. */
function spellOutEmoji(xml: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  const bytes = Buffer.from(xml.buffer, xml.byteOffset, xml.length);
  if (!bytes.includes('&#')) return xml;
  const mended = bytes.toString().replace(/&#(\d+|x[\da-f]+);/gi, (reference, digits: string) => {
    const code = Number(`0${digits}`);
    return code > 0xffff ? String.fromCodePoint(code) : reference;
  });
  return Buffer.from(mended);
}

async function readSheets({ name: file, bytes }: Source): Promise<Sheet[]> {
  const checkSize = (size: number): void => {
    if (size <= MOST_BYTES) return;
    const problem = `This workbook holds over ${MOST_BYTES / 1e6} MB of data.`;
    throw new InputError('too-large', problem, { file, remedy: 'Save it as CSV, which has no limit.' });
  };
  const chunks: Buffer[] = [];
  let [packed, unpacked] = [0, 0];
  for await (const chunk of bytes) {
    checkSize((packed += chunk.length));
    chunks.push(chunk);
  }
  const { default: readWorkbook } = await import('read-excel-file/node');
  try {
    // The filter sees each part's size before it is unpacked.
    const parts = unzipSync(Buffer.concat(chunks), {
      filter: ({ name, originalSize }) => (
        checkSize((unpacked += originalSize)),
        /\.(xml|rels)$/i.test(name)
      ),
    });
    for (const name of Object.keys(parts)) parts[name] = spellOutEmoji(parts[name]);
    const workbook = Buffer.from(zipSync(parts, { level: 0 }).buffer);
    const sheets = await readWorkbook(workbook, { trim: false, parseNumber: shortestSpelling });
    return sheets.map(({ sheet, data }) => ({
      name: sheet,
      rows: data.map((cells, index) => ({ line: index + 1, cells: cells.map(toCell) })),
    }));
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError('bad-file', 'This is not an xlsx workbook, or it is damaged.', {
      file,
      remedy: 'Save it again as xlsx or CSV. If it is a zip archive, unpack it.',
      cause,
    });
  }
}

function chooseSheet(sheets: Sheet[], file: string, settings: ReadSettings): Sheet | undefined {
  const names = sheets.map(({ name }) => name);
  const refuse = (problem: string): InputError =>
    new InputError('bad-option', `${problem} The sheets are: ${listed(names)}.`, {
      file,
      remedy: 'Choose one with `sheet`.',
    });
  if (settings.sheet !== undefined) {
    const chosen = sheets[placeOf(settings.sheet, names)];
    if (!chosen) throw refuse(`There is no sheet "${settings.sheet}".`);
    return chosen;
  }
  const filled = sheets.filter(({ rows }) => !rows.every(isBlank));
  if (filled.length <= 1) return filled[0];
  const headed = filled.filter(({ rows }) =>
    rows.slice(0, 20).some(({ cells }) => cells.some((cell) => namesColumn(cell, settings))),
  );
  // A sheet of notes may well start with "Comments", but it has one column.
  const wide = headed.filter(({ rows }) => rows[0].cells.length > 1);
  const tables = wide.length > 0 ? wide : headed;
  if (tables.length !== 1) throw refuse('More than one sheet could hold the texts.');
  note(settings, `${file}: reading the sheet ${listed([tables[0].name])}.`);
  return tables[0];
}

export const read: Format['read'] = async (source, settings) => {
  const all = chooseSheet(await readSheets(source), source.name, settings)?.rows ?? [];
  async function* rows(): AsyncGenerator<RawRow[]> {
    for (let start = 0; start < all.length; start += 4096) {
      settings.signal?.throwIfAborted();
      yield all.slice(start, start + 4096);
    }
  }
  return { rows: rows() };
};

/** ECMA-376's escape for what XML cannot hold, and for text that already looks like that escape. */
function escapeText(text: string): string {
  return text.replace(/_(?=x[\dA-Fa-f]{4}_)|(?![\t\n])[\p{Cc}\p{Noncharacter_Code_Point}\uFFFD]/gu, (found) =>
    found.replace(/[^]/g, (unit) => `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`),
  );
}

export const write: NonNullable<Format['write']> = async (path, columns, chunks) => {
  const tooLarge = (problem: string): InputError =>
    new InputError('too-large', problem, { remedy: 'Write to a .csv or .jsonl file instead.' });
  // Every string is stored as a string cell, which a spreadsheet never evaluates.
  const sheet: (string | number)[][] = [columns.map(escapeText)];
  for await (const rows of chunks) {
    for (const cells of toCells(rows, columns)) {
      if (cells.some((cell) => typeof cell === 'string' && cell.length > LONGEST_CELL)) {
        throw tooLarge(
          `Row ${sheet.length} has a text longer than an Excel cell's ${counted(LONGEST_CELL, 'character')}.`,
        );
      }
      sheet.push(cells.map((cell) => (typeof cell === 'string' ? escapeText(cell) : cell)));
    }
    if (sheet.length > MOST_ROWS) throw tooLarge(`An Excel sheet holds only ${counted(MOST_ROWS, 'row')}.`);
  }
  const { default: writeWorkbook } = await import('write-excel-file/node');
  await writeFile(path, await writeWorkbook(sheet, { stickyRowsCount: 1 }).toBuffer());
};
