import { bytesOf, explainFileError } from '@covtinet/core/node';
import { expandPaths, type Task } from '@covtinet/datasets';
import { createHash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { TrainSettings } from './options.js';

type Source = TrainSettings['vectors' | 'corpus'][number];

/** All that decides a run's result. */
export async function runIdentity(settings: TrainSettings, task: Task): Promise<object> {
  return {
    ...settings,
    data: task.dataHash,
    valid: task.validHash,
    vectors: await Promise.all(settings.vectors.map(fingerprint)),
    corpus: await Promise.all(settings.corpus.map(fingerprint)),
  };
}

/** Files may be gigabytes, so they are known by name, size and time. */
async function fingerprint(source: Source): Promise<unknown> {
  if (typeof source === 'string') {
    const describe = async (file: string): Promise<unknown> => {
      const { size, mtimeMs } = await stat(file).catch((error: unknown) =>
        Promise.reject(explainFileError(error, file)),
      );
      return [basename(file), size, mtimeMs];
    };
    return Promise.all((await expandPaths([source])).map(describe));
  }
  const hash = createHash('sha256');
  if ('texts' in source) for (const text of source.texts) hash.update(`${text}\0`);
  else
    source.words.forEach((word, index) => hash.update(`${word}\0`).update(bytesOf(source.rows.row(index))));
  return hash.digest('hex');
}
