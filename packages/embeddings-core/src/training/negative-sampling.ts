import type { RunControl } from '@covtinet/core';
import type { z } from 'zod';
import type { EncodedCorpus } from './encoded-corpus.js';
import { BLOCK_TOKENS, KERNEL, type Job, type Kernel } from './negative-sampling-job.js';
import type { negativeSamplingSchema } from './options.js';
import { createRowStore, probeKernel, rowViewer } from './row-store.js';
import { keepThresholds, noiseTable } from './sampling-tables.js';
import { runEpochs, TASK_WORK } from './run-epochs.js';
import { withWorkers } from './worker-pool.js';

const WORKER = new URL('../../dist/training/negative-sampling.worker.js', import.meta.url);

/** Word w is the mean of the input rows `rows[starts[w] .. starts[w + 1])`, of `count` in all. */
export interface InputLists {
  starts: Uint32Array;
  rows: Uint32Array;
  /** For each word, what to add to each row of its list to raise their mean by 1: less than 1 if rows repeat. */
  shares: Float32Array;
  count: number;
}

export type NegativeSamplingSettings = z.output<typeof negativeSamplingSchema> & {
  learningRate: number;
  /** Negatives are drawn in proportion to their counts to this power. */
  noisePower: number;
  /** Whether each window gets negatives of its own. That is slower than reusing them, and less noisy. */
  freshNoise?: boolean;
};

/** Trains skip-gram or CBOW, and returns views of the input rows and of each word's output row. */
export async function trainNegativeSampling(
  corpus: EncodedCorpus,
  lists: InputLists,
  settings: NegativeSamplingSettings,
  control: RunControl,
): Promise<Record<'input' | 'output', (row: number) => Float32Array>> {
  const { dim, window, negative, epochs } = settings;
  const blocks = Math.ceil(corpus.length / BLOCK_TOKENS);
  const predictions = (negative + 1) * (settings.architecture === 'cbow' ? 1 : window + 1);
  const tokenWork = dim * (3 * predictions + 2 * (window + lists.rows.length / corpus.words.length));
  const stepsPerTask = Math.ceil(TASK_WORK / (tokenWork * BLOCK_TOKENS));
  const threads = Math.min(settings.threads, Math.ceil((blocks * epochs) / stepsPerTask));
  const job = createJob(corpus, lists, settings, blocks, threads);
  const plan = { rows: lists.count, dim, blocks, epochs, stepsPerTask, unit: 'words', items: corpus.tokens };
  await withWorkers(WORKER, job, { ...control, threads }, (run) => runEpochs(run, plan));
  const { store } = job;
  return {
    input: rowViewer(store, store.tables.inputs, dim),
    output: rowViewer(store, store.tables.outputs, dim),
  };
}

function createJob(
  { counts, tokens, file, length }: EncodedCorpus,
  lists: InputLists,
  settings: NegativeSamplingSettings,
  blocks: number,
  threads: number,
): Job {
  const { dim, window, negative, epochs, learningRate, seed } = settings;
  const words = counts.length;
  const longestList = counts.reduce((most, _, w) => Math.max(most, lists.starts[w + 1] - lists.starts[w]), 0);
  const shape = { dim, window, negative, words, longestList, cbow: Number(settings.architecture === 'cbow') };
  // Subsampling may drop most of a margin, so it is several windows wide.
  const margin = 8 * window;
  const capacity = BLOCK_TOKENS + 2 * margin;
  const workSpaceBytes = probeKernel<Kernel>(KERNEL, shape).prepare(0, capacity) + 4 * capacity;
  const store = createRowStore(
    4 * Math.ceil(dim / 4),
    { inputs: lists.count, outputs: words },
    {
      listStarts: lists.starts,
      lists: lists.rows,
      shares: new Uint32Array(lists.shares.buffer),
      keepBelow: keepThresholds(counts, tokens, settings.sample),
      noise: noiseTable(counts, settings.noisePower),
      workSpaces: threads * workSpaceBytes,
    },
  );
  const { listStarts, shares, keepBelow, noise } = store.areas;
  const { inputs, outputs } = store.tables;
  const globals = {
    ...shape,
    freshNoise: Number(settings.freshNoise ?? false),
    ...{ listStarts, lists: store.areas.lists, shares, keepBelow, noise },
    ...{ inputs: inputs.address, outputs: outputs.address },
  };
  const started = new Int32Array(new SharedArrayBuffer(4));
  return {
    store,
    globals,
    file,
    length,
    blocks,
    margin,
    epochs,
    learningRate,
    seed,
    workSpaceBytes,
    started,
  };
}
