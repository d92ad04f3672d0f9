import { rangeTasks, type EncodedCorpus, type RunStage, type Task } from '@covtinet/embeddings-core/training';
import { ftruncate } from 'node:fs';
import { promisify } from 'node:util';
import { RECORD_BYTES, type CountingJob, type Run } from './glove-job.js';
import { MAX_LOAD } from './pair-table.js';

/** Small tables are faster, as they stay in the processor's cache. */
const FAST_SLOTS = 2 ** 17;
/** Leaves room for any window's pairs. */
const MIN_SLOTS = 2 ** 12;
/** Merging reads parts × runs pieces, so past this many parts a larger table is the better choice. */
const MAX_PARTS = 512;
/** A table, the buffer that it is sorted into, and a task's tokens. */
const BYTES_PER_SLOT = RECORD_BYTES * (1 + MAX_LOAD) + 4;

/** Sizes the threads' tables within `memory` bytes, and the parts so that each fits one. */
export function planCounting(
  tokens: number,
  { window, memory, threads }: { window: number; memory: number; threads: number },
): Pick<CountingJob, 'slots' | 'parts'> {
  const allOf = (tokens * window) / MAX_LOAD;
  const wanted = Math.max(Math.min(allOf, FAST_SLOTS), allOf / MAX_PARTS);
  const allowed = Math.min(2 ** 26, memory / threads / BYTES_PER_SLOT);
  const bits = Math.min(Math.ceil(Math.log2(wanted)), Math.floor(Math.log2(allowed)));
  const slots = Math.max(MIN_SLOTS, 2 ** bits);
  return { slots, parts: Math.ceil(allOf / slots) };
}

/** Counts the corpus into runs, then merges them part by part into `job.recordsFile`. */
export async function countPairs(run: RunStage, corpus: EncodedCorpus, job: CountingJob): Promise<void> {
  const runs: Run[] = [];
  await run<Run[]>({
    stage: 'Counting pairs',
    unit: 'words',
    total: corpus.tokens,
    tasks: rangeTasks('count', corpus.length, job.slots, corpus.tokens / corpus.length),
    onResult: (written) => runs.push(...written),
  });
  function* merges(): Iterable<Task> {
    for (let part = 0; part < job.parts; part++) {
      const pieces = new Float64Array(2 * runs.length);
      runs.forEach(({ start, edges }, index) => {
        pieces[2 * index] = start + edges[part];
        pieces[2 * index + 1] = edges[part + 1] - edges[part];
      });
      yield { name: 'merge', input: pieces, work: 1 };
    }
  }
  await run({ stage: 'Merging pairs', unit: 'parts', total: job.parts, tasks: merges() });
  await promisify(ftruncate)(job.runsFile, 0);
}
