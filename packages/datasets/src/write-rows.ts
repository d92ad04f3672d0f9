import { InputError, parseOptions } from '@covtinet/core';
import { checkOutput, writeAtomically } from '@covtinet/core/node';
import { extensionOf, FORMATS, openSource, peek } from '@covtinet/text-files';
import { extname } from 'node:path';
import { z } from 'zod';
import type { Format, OutputRow } from './formats/format.js';
import { loadFormat } from './formats/index.js';
import { readSettings } from './options.js';

const schema = z.strictObject({
  /** Replace an earlier output. Nothing else is ever replaced. */
  force: z.boolean().optional(),
  /** Files that the job reads. */
  inputs: z.array(z.string()).readonly().optional(),
  /** Whether a file with these columns is an earlier output. By default, it has the columns being written. */
  isOurs: z.custom<(columns: string[]) => boolean>((value) => typeof value === 'function').optional(),
  /** The header, which is otherwise taken from the first chunk of rows. */
  columns: z.array(z.string()).readonly().optional(),
});

export type WriteOptions = z.input<typeof schema>;

/** The names in a file's first row, where we put them; none if the file has no rows. */
async function readHeader(path: string, format: Format): Promise<string[] | undefined> {
  const source = await openSource(path);
  try {
    const table = await format.read(source, readSettings(), extensionOf(path));
    for await (const [first] of table.rows) if (first) return table.header ?? first.cells;
    return undefined;
  } finally {
    await source.close();
  }
}

async function* withoutEmpty(
  chunks: AsyncIterable<OutputRow[]> | Iterable<OutputRow[]>,
): AsyncGenerator<OutputRow[]> {
  for await (const rows of chunks) if (rows.length > 0) yield rows;
}

async function formatFor(path: string): Promise<{ format: Format; extension: string }> {
  const extension = extname(path).toLowerCase();
  const named = FORMATS.find(({ extensions }) => extensions.includes(extension));
  const format = named && (await loadFormat(named));
  if (format?.write && extension !== '.xlsm') return { format, extension };
  throw new InputError('bad-option', 'The ending of this path names no format that can be written.', {
    file: path,
    remedy: 'End it with .csv, .tsv, .xlsx or .jsonl.',
  });
}

/** Throws unless `writeRows` may write at `path`. Call it before long work, so that a refusal comes at once. */
export async function checkRowsOutput(
  path: string,
  { force, inputs, isOurs }: WriteOptions & Required<Pick<WriteOptions, 'isOurs'>>,
): Promise<void> {
  const { format } = await formatFor(path);
  await checkOutput(path, {
    force,
    inputs,
    isOurs: async () => {
      const found = await readHeader(path, format);
      return found === undefined || isOurs(found);
    },
  });
}

/** Writes chunks of rows in the format that the path's ending names. The file appears whole or not at all. */
export async function writeRows(
  path: string,
  chunks: AsyncIterable<OutputRow[]> | Iterable<OutputRow[]>,
  options: WriteOptions = {},
): Promise<void> {
  parseOptions(schema, options);
  const { format, extension } = await formatFor(path);
  const { head, all, close } = await peek(withoutEmpty(chunks), (seen) => seen.length > 0);
  try {
    const columns = [...new Set(options.columns ?? head.flat().flatMap((row) => Object.keys(row)))];
    const { isOurs = (found) => found.join('\0') === columns.join('\0') } = options;
    await checkRowsOutput(path, { ...options, isOurs });
    await writeAtomically(path, (temporary) => format.write!(temporary, columns, all, extension));
  } finally {
    await close();
  }
}
