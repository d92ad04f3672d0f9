import { MAX_BUCKETS } from '../ngrams.js';
import { InputError } from '@covtinet/core';
import type { FastTextState } from '../word-vectors.js';
import * as layout from './fasttext-layout.js';
import type { FileReader } from './file-reader.js';
import type { RowVisitor, SubwordModel } from './vector-file.js';

const { LOSSES, MODELS } = layout;
/** Far above the 6 that fastText suggests; hashing a word takes time in proportion. */
const MAX_NGRAM = 256;

const int64 = (bytes: Buffer, at: number): number =>
  bytes.readUInt32LE(at) + bytes.readInt32LE(at + 4) * 2 ** 32;

function settingsAt(bytes: Buffer, at: number): layout.Settings {
  const entries = layout.SETTINGS.map((name, index) => [name, bytes.readInt32LE(at + 4 * index)]);
  return Object.fromEntries(entries) as layout.Settings;
}

/** The oldest files have no magic number, so they are known by settings that only fastText would write. */
export function isFastText({ bytes, at, end }: FileReader): boolean {
  if (end - at >= 4 && bytes.readInt32LE(at) === layout.MAGIC) return true;
  if (end - at < layout.SETTINGS_BYTES) return false;
  const { dim, loss, model } = settingsAt(bytes, at);
  return dim < 2 ** 16 && Object.values(LOSSES).includes(loss) && Object.values(MODELS).includes(model);
}

export async function openFastText(reader: FileReader): Promise<SubwordModel> {
  const { bytes } = reader;
  const modern = bytes.readInt32LE(reader.at) === layout.MAGIC;
  const dictionaryStart = (modern ? 8 : 0) + layout.SETTINGS_BYTES;
  const headerBytes = dictionaryStart + (modern ? 28 : 20);
  await reader.need(headerBytes, 'its header');
  const version = modern ? bytes.readInt32LE(reader.at + 4) : 0;
  if (version > layout.VERSION) throw reader.damaged(`fastText has no format version ${version}`);
  const at = reader.at + dictionaryStart;
  const settings = settingsAt(bytes, at - layout.SETTINGS_BYTES);
  const { dim, buckets, minN, window, epochs, minCount, negative } = settings;
  const [entries, wordCount, labels] = [0, 4, 8].map((offset) => bytes.readInt32LE(at + offset));
  const state: FastTextState = {
    model: settings.model === MODELS.cbow ? 'cbow' : 'skipgram',
    ...{ window, epochs, minCount, negative },
    sample: bytes.readDoubleLE(at - 8),
    tokens: int64(bytes, at + 12),
  };
  // Only quantising prunes the buckets.
  if (modern && int64(bytes, at + 20) >= 0) throw quantised(reader);
  reader.skip(headerBytes);

  const supervised = settings.model === MODELS.supervised;
  // fastText itself ignores the n-gram lengths of older supervised models.
  const maxN = supervised && version < 12 ? 0 : settings.maxN;
  if (Math.min(labels, buckets, minN, maxN) < 0 || maxN > MAX_NGRAM || entries !== wordCount + labels) {
    throw reader.damaged('its header has impossible sizes');
  }
  if (buckets > MAX_BUCKETS) throw reader.damaged(`its header claims over ${MAX_BUCKETS} buckets`);
  reader.checkHeader(wordCount, dim, entries * layout.ENTRY_TAIL_BYTES);
  const { words, counts } = await readDictionary(reader, entries);
  words.length = counts.length = wordCount;

  const inputs = wordCount + buckets;
  const outputs = supervised ? labels : wordCount;
  await openMatrix(reader, modern, inputs, dim);
  reader.checkHeader(inputs, dim, 4 * dim * (inputs + outputs) + (modern ? 17 : 16));
  return {
    kind: 'model',
    ...{ dim, words, counts, state },
    ngrams: buckets > 0 && maxN >= Math.max(1, minN) ? { minN, maxN, buckets } : undefined,
    async scan(input, output) {
      await scanMatrix(reader, inputs, dim, input);
      // Other losses give the output rows another meaning.
      const perWord = !supervised && settings.loss === LOSSES.negativeSampling;
      await openMatrix(reader, modern, outputs, dim, { mayClaimQuantised: true });
      if (output && perWord) return scanMatrix(reader, outputs, dim, output);
      reader.skip(4 * dim * outputs - 1);
      return reader.need(1, 'its output matrix');
    },
  };
}

async function readDictionary(
  reader: FileReader,
  entries: number,
): Promise<{ words: string[]; counts: number[] }> {
  const words: string[] = [];
  const counts: number[] = [];
  while (words.length < entries) {
    const zero = reader.kernel.find(reader.at, reader.end, 0, 0);
    if (zero + layout.ENTRY_TAIL_BYTES > reader.end) {
      if (await reader.more()) continue;
      throw reader.damaged('it ends inside its dictionary');
    }
    if (zero === reader.at || reader.bytes[zero + layout.ENTRY_TAIL_BYTES - 1] > 1) {
      throw reader.damaged(`entry ${words.length + 1} of its dictionary is not a word`);
    }
    words.push(reader.word(reader.at, zero));
    counts.push(int64(reader.bytes, zero + 1));
    reader.at = zero + layout.ENTRY_TAIL_BYTES;
  }
  return { words, counts };
}

/** fastText heeds the output's quantised flag only if the input's is set. */
async function openMatrix(
  reader: FileReader,
  modern: boolean,
  rows: number,
  dim: number,
  { mayClaimQuantised = false } = {},
): Promise<void> {
  await reader.need(modern ? 17 : 16, 'a matrix');
  if (modern && reader.bytes[reader.at++] !== 0 && !mayClaimQuantised) throw quantised(reader);
  if (int64(reader.bytes, reader.at) !== rows || int64(reader.bytes, reader.at + 8) !== dim) {
    throw reader.damaged(`a matrix does not have the ${rows} rows of ${dim} numbers that the header claims`);
  }
  reader.skip(16);
}

async function scanMatrix(
  reader: FileReader,
  rows: number,
  dim: number,
  visitor: RowVisitor<number>,
): Promise<void> {
  const row = reader.rowView(dim);
  for (let index = 0; index < rows; index++) {
    if (visitor.wants(index)) {
      if (reader.end - reader.at < 4 * dim) await reader.need(4 * dim, 'a matrix');
      if (!reader.kernel.copyFinite(reader.at, reader.rowAddress, dim)) {
        throw reader.damaged(`vector ${index + 1} holds NaN or infinity`);
      }
      visitor.take(index, row);
    }
    reader.skip(4 * dim);
  }
}

function quantised(reader: FileReader): InputError {
  return new InputError('bad-file', 'This is a quantised fastText model (.ftz), which cannot be read.', {
    file: reader.path,
    remedy: 'Use the .bin or .vec that it was made from.',
  });
}
