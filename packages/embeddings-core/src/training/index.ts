export { encodeCorpus, withCorpus } from './encode-corpus.js';
export type { Corpus, CorpusOptions, CorpusSource } from './encode-corpus.js';
export { EncodedCorpus } from './encoded-corpus.js';

// For the trainer packages.
export { trainNegativeSampling } from './negative-sampling.js';
export type { InputLists } from './negative-sampling.js';
export { learningRateSchema, negativeSamplingSchema, trainerSchema } from './options.js';
export { createRowStore, rowViewer, storeLimits } from './row-store.js';
export type { RowStore } from './row-store.js';
export { runEpochs, TASK_WORK } from './run-epochs.js';
export { withSpillFile } from './spill-file.js';
export { scratchArray, withRoom } from './scratch-arrays.js';
export { rangeTasks, withWorkers } from './worker-pool.js';
export type { RunStage, Task } from './worker-pool.js';
