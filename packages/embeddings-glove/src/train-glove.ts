import { parseOptions, sizeOption, type RunControl } from '@covtinet/core';
import { WordVectors } from '@covtinet/embeddings-core';
import {
  createRowStore,
  learningRateSchema,
  rowViewer,
  runEpochs,
  TASK_WORK,
  trainerSchema,
  withCorpus,
  withSpillFile,
  withWorkers,
  type Corpus,
  type EncodedCorpus,
} from '@covtinet/embeddings-core/training';
import { z } from 'zod';
import { countPairs, planCounting } from './count-pairs.js';
import { BLOCK_RECORDS, RECORD_BYTES, rowWidth, type GloveJob } from './glove-job.js';
import { finishedRecords } from './pair-counter.js';

const WORKER = new URL('../dist/glove.worker.js', import.meta.url);

export const gloveOptions = trainerSchema.extend({
  window: trainerSchema.shape.window.unwrap().default(10),
  epochs: trainerSchema.shape.epochs.unwrap().default(15),
  learningRate: learningRateSchema.default(0.05),
  /** A pair seen X times has the weight min(1, X / xMax)^alpha. */
  xMax: z.number().positive().default(10),
  alpha: z.number().min(0).max(1).default(0.75),
  /** A size such as `512MB`, for counting pairs over all threads. What does not fit goes to temporary files. */
  memory: sizeOption.prefault('1GB'),
});

export type GloveOptions = z.input<typeof gloveOptions> & RunControl;

/** GloVe (Pennington et al. 2014). A word's vector is the sum of its word and context vectors. */
export async function trainGlove(corpus: Corpus, options: GloveOptions = {}): Promise<WordVectors> {
  const settings = parseOptions(gloveOptions, options);
  return withCorpus(corpus, options, (encoded) =>
    withSpillFile((runsFile) =>
      withSpillFile((recordsFile) => fit(encoded, { runsFile, recordsFile }, settings, options)),
    ),
  );
}

async function fit(
  corpus: EncodedCorpus,
  files: Pick<GloveJob, 'runsFile' | 'recordsFile'>,
  settings: z.output<typeof gloveOptions>,
  control: RunControl,
): Promise<WordVectors> {
  const { words, counts, tokens } = corpus;
  const { dim, window, epochs, learningRate, xMax, alpha, seed, memory } = settings;
  const width = rowWidth(dim);
  // Fetching two rows from memory costs about as much as 20 multiply-adds for each float of one.
  const stepsPerTask = Math.ceil(TASK_WORK / (20 * width * BLOCK_RECORDS));
  const mostTasks = Math.ceil((tokens * window * epochs) / (BLOCK_RECORDS * stepsPerTask));
  const threads = Math.min(settings.threads, mostTasks);
  const workSpaceBytes = BLOCK_RECORDS * RECORD_BYTES + 8 * width;
  const store = createRowStore(width, { words: words.length }, { workSpaces: threads * workSpaceBytes });
  const job: GloveJob = {
    ...files,
    ...planCounting(tokens, { window, memory, threads }),
    ...{ store, workSpaceBytes, dim, window, learningRate, xMax, alpha, seed },
    corpusFile: corpus.file,
    used: new BigInt64Array(new SharedArrayBuffer(16)),
    started: new Int32Array(new SharedArrayBuffer(4)),
  };
  await withWorkers(WORKER, job, { ...control, threads }, async (run) => {
    await countPairs(run, corpus, job);
    const items = finishedRecords(job);
    const blocks = Math.ceil(items / BLOCK_RECORDS);
    await runEpochs(run, { rows: words.length, dim, blocks, epochs, stepsPerTask, unit: 'pairs', items });
  });
  const row = rowViewer(store, store.tables.words, dim);
  return new WordVectors({ words, counts, dim, rows: { count: words.length, dim, row } });
}
