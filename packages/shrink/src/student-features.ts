import { storedFeatures } from '@covtinet/classifiers-classic/features';
import { fitFeatures, RowWriter, type SparseRows } from '@covtinet/classifiers-classic/fitting';
import type { RunControl, StoredModel } from '@covtinet/core';
import type { Preset } from '@covtinet/task';

/** The root mean square length of each kind's share of a row, as the student learns. */
const LENGTHS = { words: 0.8, chars: 1 };
const KINDS = ['words', 'chars'] as const;

export const studentSettings = (normalize: Preset): ReturnType<typeof storedFeatures.parse> =>
  storedFeatures.parse({ normalize, features: KINDS, wordNgrams: 2, weighting: 'scaled' });

export interface StudentFeatures {
  /** The `scaled` features, each times its column's gain. The gains go into the weights afterwards. */
  rows: SparseRows;
  gains: Float32Array;
  /** Of the word n-grams, which are the first `words` columns, and then of the character n-grams. */
  hashes: Int32Array;
  words: number;
}

/** Rare n-grams get a larger gain, as in TF-IDF. Only the first `wholes` texts are counted, since the rest are phrases. */
export async function studentFeatures(
  texts: readonly string[][],
  wholes: number,
  normalize: Preset,
  control: RunControl,
): Promise<StudentFeatures> {
  const { rows, parts } = await fitFeatures(texts, studentSettings(normalize), control);
  const { starts, columns, values } = rows;
  const words = parts.words.hashes.data.length;
  const hashes = new Int32Array(rows.width);
  hashes.set(parts.words.hashes.data);
  hashes.set(parts.chars.hashes.data, words);

  const frequencies = new Float32Array(rows.width);
  for (let at = 0; at < starts[wholes]; at++) frequencies[columns[at]]++;
  const rarities = frequencies.map((frequency) => 1 + Math.log((1 + wholes) / (1 + frequency)));
  const squares = { words: 0, chars: 0 };
  const kindOf = (column: number): keyof typeof LENGTHS => (column < words ? 'words' : 'chars');
  for (let at = 0; at < starts[wholes]; at++)
    squares[kindOf(columns[at])] += (values[at] * rarities[columns[at]]) ** 2 / wholes;
  const gains = rarities.map(
    (rarity, column) => (rarity * LENGTHS[kindOf(column)]) / Math.sqrt(squares[kindOf(column)] || 1),
  );
  for (let at = 0; at < values.length; at++) values[at] *= gains[columns[at]];
  return { rows, gains, hashes, words };
}

/** The `count` columns of the highest merit, in their order. */
export function keepBest(features: StudentFeatures, merits: Float32Array, count: number): StudentFeatures {
  const { rows, gains, hashes, words } = features;
  const kept = Int32Array.from(merits.keys())
    .sort((a, b) => merits[b] - merits[a])
    .slice(0, count)
    .sort();
  const placeOf = new Int32Array(rows.width).fill(-1);
  kept.forEach((column, place) => (placeOf[column] = place));
  const narrow = new RowWriter();
  for (let row = 0; row < rows.count; row++) {
    for (let at = rows.starts[row]; at < rows.starts[row + 1]; at++)
      if (placeOf[rows.columns[at]] >= 0) narrow.push(placeOf[rows.columns[at]], rows.values[at]);
    narrow.endRow();
  }
  return {
    rows: narrow.finish(kept.length),
    gains: Float32Array.from(kept, (column) => gains[column]),
    hashes: kept.map((column) => hashes[column]),
    words: kept.filter((column) => column < words).length,
  };
}

export function featureParts({ hashes, words }: StudentFeatures): StoredModel['parts'] {
  const part = (data: Int32Array): StoredModel['parts'][string] => ({
    hashes: { shape: [data.length], data },
  });
  return { words: part(hashes.slice(0, words)), chars: part(hashes.slice(words)) };
}
