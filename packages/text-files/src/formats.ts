// Tells plain text from a table, by a file's name and first bytes.
import { InputError } from '@covtinet/core';
import { extname } from 'node:path';
import type { Source } from './bytes.js';
import { namesColumn, type AskedColumns } from './column-names.js';

export interface FormatEntry {
  name: 'delimited' | 'json' | 'xlsx' | 'parquet' | 'fasttext';
  extensions: string[];
  /** How its bytes start, read as Latin-1. */
  signature?: RegExp;
  /** The signature is sure enough to overrule a file's name. */
  binary?: boolean;
}

/** The first is also the format of a table with an unknown name. */
export const FORMATS: FormatEntry[] = [
  { name: 'delimited', extensions: ['.csv', '.tsv', '.tab'] },
  { name: 'json', extensions: ['.jsonl', '.ndjson', '.json'], signature: /^\[?\s*\{\s*"/ },
  // eslint-disable-next-line no-control-regex
  { name: 'xlsx', extensions: ['.xlsx', '.xlsm'], signature: /^PK\x03\x04/, binary: true },
  // eslint-disable-next-line no-control-regex
  { name: 'parquet', extensions: ['.parquet'], signature: /^PAR1\x15/, binary: true },
  {
    name: 'fasttext',
    extensions: [],
    // A line with more than one tab is a table's.
    signature:
      /^(\xEF\xBB\xBF)?\s*(?=\S)(?![^\n]*\t[^\n]*\t)([^\n"][^\n]*[ \t]|"[^\t\n]* )?(__label__[^\s,;"]+[,;]?)(__label__\S+)?\s/,
    binary: true,
  },
];

const UNREAD: [signature: string, name: string][] = [
  ['\xD0\xCF\x11\xE0', 'an old .xls workbook, or one with a password'],
  ['%PDF-', 'a PDF file'],
  ['\xFD7zXZ', 'an xz archive'],
  ['\x28\xB5\x2F\xFD', 'a Zstandard archive'],
  ['BZh91AY', 'a bzip2 archive'],
];

export function extensionOf(path: string): string {
  return extname(path.toLowerCase().replace(/\.gz$/, ''));
}

/** The format that a source's first bytes or name show, if any. */
export function formatOf({ name, head }: Source): FormatEntry | undefined {
  const start = head.toString('latin1', 0, 4096);
  const unread = UNREAD.find(([signature]) => start.startsWith(signature));
  if (unread) {
    throw new InputError('bad-file', `This is ${unread[1]}, which cannot be read.`, {
      file: name,
      remedy: 'Save it as xlsx, CSV or text.',
    });
  }
  const signed = FORMATS.find(({ signature }) => signature?.test(start));
  const named = FORMATS.find(({ extensions }) => extensions.includes(extensionOf(name)));
  return signed?.binary ? signed : (named ?? signed);
}

/** Excel saves "Unicode text" as a tab-separated .txt file, which its header gives away. */
function startsWithHeader({ head }: Source, asked: AskedColumns): boolean {
  const [line] = head
    .toString('utf8', 0, 1000)
    .replace(/[\0\uFEFF\uFFFD"]/g, '')
    .split(/[\r\n]/, 1);
  const names = line.split(/[\t,;]/).filter((cell) => namesColumn(cell, asked));
  return names.length >= (line.includes('\t') ? 1 : 2) && !/[,;] |[.!?।]/.test(line);
}

/** A column named for a labelled table may be passed on to a plain corpus, so it proves nothing here. */
export function isTableFile(source: Source, asked: AskedColumns): boolean {
  return formatOf(source) !== undefined || startsWithHeader(source, asked);
}
