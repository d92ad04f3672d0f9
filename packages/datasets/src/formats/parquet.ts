import { InputError } from '@covtinet/core';
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } from 'hyparquet';
import type { Compressors, FileMetaData } from 'hyparquet';
import { arrayBuffer } from 'node:stream/consumers';
import { brotliDecompressSync, gunzipSync, zstdDecompressSync } from 'node:zlib';
import { z } from 'zod';
import { valueToCell, type Format, type RawRow } from './format.js';

const CHUNK_ROWS = 4096;

/** Snappy is hyparquet's own. */
const compressors: Compressors = {
  GZIP: (bytes) => gunzipSync(bytes),
  BROTLI: (bytes) => brotliDecompressSync(bytes),
  ZSTD: (bytes) => zstdDecompressSync(bytes),
};

const classLabel = z.object({ names: z.array(z.string()) }).transform(({ names }) => names);
/** A class label, or a list of them in either way that the `datasets` library has written one. */
const classNames = z.union([
  classLabel,
  z.object({ feature: classLabel }).transform(({ feature }) => feature),
  z.tuple([classLabel]).transform(([names]) => names),
]);
const hubMetadata = z.object({
  info: z.object({ features: z.record(z.string(), classNames.optional().catch(undefined)) }),
});

/** Hugging Face's files store each class as a number, and list the names once. */
function classNamesOf({ key_value_metadata: entries }: FileMetaData): Map<string, string[] | undefined> {
  const json = entries?.find(({ key }) => key === 'huggingface')?.value ?? '{}';
  return new Map(Object.entries(hubMetadata.safeParse(JSON.parse(json)).data?.info.features ?? {}));
}

/** The class -1 marks a row with no label. */
function named(value: unknown, names: string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => named(item, names));
  return value === null || Number(value) === -1 ? null : (names[Number(value)] ?? value);
}

function refusal(file: string, cause: unknown): InputError {
  return new InputError('bad-file', `This Parquet file cannot be read: ${(cause as Error).message}.`, {
    file,
    remedy: 'Download it again, or save it as CSV or with Snappy compression.',
    cause,
  });
}

/** Reads a row group at a time. A Parquet file's index is at its end, so a pipe or a gzip is first read whole. */
export const read: Format['read'] = async ({ name, bytes, again }, { signal }) => {
  const file = again && !/\.gz$/i.test(name) ? await asyncBufferFromFile(name) : await arrayBuffer(bytes);
  const refuse = (cause: unknown): never => {
    throw refusal(name, cause);
  };
  const metadata = await parquetMetadataAsync(file).catch(refuse);
  const header = parquetSchema(metadata).children.map(({ element }) => element.name);
  const classes = classNamesOf(metadata);
  const toCell = (value: unknown, column: string): string => {
    const names = classes.get(column);
    return valueToCell(names ? named(value, names) : value);
  };

  async function* rows(): AsyncGenerator<RawRow[]> {
    let line = 0;
    for (const group of metadata.row_groups) {
      const range = { rowStart: line, rowEnd: line + Number(group.num_rows) };
      const records = await parquetReadObjects({ file, metadata, compressors, ...range }).catch(refuse);
      for (let start = 0; start < records.length; start += CHUNK_ROWS) {
        signal?.throwIfAborted();
        yield records.slice(start, start + CHUNK_ROWS).map((record) => ({
          line: ++line,
          cells: header.map((column) => toCell(record[column], column)),
        }));
      }
    }
  }
  return { header, rows: rows() };
};
