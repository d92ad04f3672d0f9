export { openBytes, openSource, sourceOf, type Source } from './bytes.js';
export {
  findPair,
  isKnownName,
  namesBookkeeping,
  namesColumn,
  namesLabel,
  namesTitle,
  namesTitleOf,
  placeOf,
  rankOf,
  type Choice,
  type Role,
} from './column-names.js';
export { countBreaks, type DecodeOptions } from './decode.js';
export { guessEncoding, isEncoding } from './encoding.js';
export { extensionOf, formatOf, FORMATS, isTableFile, type FormatEntry } from './formats.js';
export { garbleCheck } from './garbled.js';
export { LONGEST_ROW, readBlocks, splitLines, type LineOptions } from './lines.js';
export { expandPaths, isFolder } from './paths.js';
export { peek } from './peek.js';
export { readCorpus, type TableReader } from './read-corpus.js';
