// What a stored model needs to find a word's vector. It uses no file, thread or Node module.
export { MAX_BUCKETS, NgramHasher } from './vectors/ngrams.js';
export type { NgramSettings } from './vectors/ngrams.js';
export { PackedVectors } from './vectors/packing/packed-vectors.js';
