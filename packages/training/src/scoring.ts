// The layers, batching and scoring, without the fit loop. It uses no file, thread or Node module.
export { convolveAndPool } from './layers/convolve-and-pool.js';
export { dense, normalizeLayer, projection } from './layers/dense.js';
export { recurAndPool } from './layers/recurrent.js';
export type { Recurrence } from './layers/recurrent.js';
export { WordStrip } from './layers/word-strip.js';
export { selfAttention } from './layers/self-attention.js';
export { exportedGroup, groupByLength, lengthGroups, paddingBias } from './length-groups.js';
export type { LengthGroup, PaddedTexts } from './length-groups.js';
export type { Batch, Network } from './network.js';
export { tokenBatches } from './network.js';
export { calibratedLogits, networkScorer } from './network-scorer.js';
export { networkRunner } from './network-runner.js';
export { multiLabel, singleLabel } from './objective.js';
export type { Objective, Target } from './objective.js';
export { fanIn, normal, Scope, zeros } from './scope.js';
