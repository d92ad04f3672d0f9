// A fastText model is: magic number and version (absent before version 11), settings, dictionary,
// input matrix (words, then buckets), output matrix. All numbers are little-endian.

export const MAGIC = 793_712_314;
export const VERSION = 12;

/** The 32-bit settings, in order. The sampling threshold follows as a double. */
export const SETTINGS = [
  'dim',
  'window',
  'epochs',
  'minCount',
  'negative',
  'wordNgrams',
  'loss',
  'model',
  'buckets',
  'minN',
  'maxN',
  'updateRate',
] as const;
export type Settings = Record<(typeof SETTINGS)[number], number>;
export const SETTINGS_BYTES = 4 * SETTINGS.length + 8;

export const MODELS = { cbow: 1, skipgram: 2, supervised: 3 };
export const LOSSES = { hierarchical: 1, negativeSampling: 2, softmax: 3, oneVersusAll: 4 };

/** A dictionary entry is a word, a zero byte, a 64-bit count and a type byte. */
export const ENTRY_TAIL_BYTES = 10;
