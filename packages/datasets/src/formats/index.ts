import { InputError } from '@covtinet/core';
import { extname } from 'node:path';
import type { Source } from '../bytes.js';
import type { Format } from './format.js';

interface FormatEntry {
  extensions: string[];
  /** How its bytes start, read as Latin-1. */
  signature?: RegExp;
  /** The signature is sure enough to overrule a file's name. */
  binary?: boolean;
  load(): Promise<Format>;
}

/** The first is also the format of a table with an unknown name. Each loads on first use. */
export const FORMATS: FormatEntry[] = [
  { extensions: ['.csv', '.tsv', '.tab'], load: () => import('./delimited.js') },
  { extensions: ['.jsonl', '.ndjson', '.json'], signature: /^\[?\s*\{\s*"/, load: () => import('./json.js') },
  // eslint-disable-next-line no-control-regex
  { extensions: ['.xlsx', '.xlsm'], signature: /^PK\x03\x04/, binary: true, load: () => import('./xlsx.js') },
  // eslint-disable-next-line no-control-regex
  { extensions: ['.parquet'], signature: /^PAR1\x15/, binary: true, load: () => import('./parquet.js') },
  {
    extensions: [],
    // A line with more than one tab is a table's.
    signature:
      /^(\xEF\xBB\xBF)?\s*(?=\S)(?![^\n]*\t[^\n]*\t)([^\n"][^\n]*[ \t]|"[^\t\n]* )?(__label__[^\s,;"]+[,;]?)(__label__\S+)?\s/,
    binary: true,
    load: () => import('./fasttext.js'),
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
