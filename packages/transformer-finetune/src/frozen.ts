// What runs a packed encoder. It uses no file, thread or Node module.
export type { FrozenEncoder, LayerOptions } from './sentence/frozen-encoder.js';
export { openEncoder } from './sentence/open-encoder.js';
export { hasOwnLayers, inEightBits, isTunable, type PackedEncoder } from './sentence/packed-encoder.js';
export { readLowerLayers } from './sentence/split-encoder.js';
export { tokensOf } from './encoder/tokens.js';
