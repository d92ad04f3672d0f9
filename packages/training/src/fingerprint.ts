import { bytesOf, explainFileError } from '@covtinet/core/node';
import { expandPaths } from '@covtinet/text-files';
import { createHash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';

async function describeFile(file: string): Promise<unknown> {
  const { size, mtimeMs } = await stat(file).catch((error: unknown) =>
    Promise.reject(explainFileError(error, file)),
  );
  return [basename(file), size, mtimeMs];
}

/** Names the state of each corpus or set of vectors. Files may be gigabytes, so they are known by name, size and time. */
export function fingerprintSources(sources: readonly (string | object)[]): Promise<unknown[]> {
  return Promise.all(
    sources.map(async (source) => {
      if (typeof source === 'string') return Promise.all((await expandPaths([source])).map(describeFile));
      const {
        texts,
        words,
        blocks = [],
      } = source as { texts?: string[]; words?: string[]; blocks?: Float32Array[] };
      const hash = createHash('sha256');
      for (const text of texts ?? words ?? []) hash.update(`${text}\0`);
      for (const block of blocks) hash.update(bytesOf(block));
      return hash.digest('hex');
    }),
  );
}
