import { HashIndex, InputError, type NamedArrays, type StoredModel } from '@covtinet/core';
import type { FeatureSettings } from '../settings.js';
import type { SparseRows } from '../sparse-rows.js';
import { countNgrams } from './count-ngrams.js';
import { meanVectors } from './mean-vectors.js';
import { applyTfIdf, joinColumns, scaleByLength } from './weigh.js';

export type Featurizer = (texts: readonly string[][]) => SparseRows;

const damaged = (): InputError => new InputError('bad-model', "The model's n-grams are missing or damaged.");

export function indexOf({ hashes }: NamedArrays = {}): HashIndex {
  if (!hashes) throw damaged();
  return new HashIndex(hashes.data);
}

export async function openFeatures(
  parts: StoredModel['parts'],
  settings: FeatureSettings,
): Promise<Featurizer> {
  const open = async (kind: FeatureSettings['features'][number]): Promise<Featurizer> => {
    if (kind === 'vectors') return meanVectors(parts.vectors ?? {});
    const index = indexOf(parts[kind]);
    const { hashes, idf } = parts[kind];
    if (settings.weighting === 'tfidf' && idf?.data.length !== hashes.data.length) throw damaged();
    return (texts) => {
      const counts = countNgrams(texts, kind, settings, index);
      if (idf) applyTfIdf(counts, idf.data as Float32Array);
      if (settings.weighting === 'scaled') scaleByLength(counts, texts);
      return counts;
    };
  };
  const blocks = await Promise.all([...new Set(settings.features)].map(open));
  return (texts) => joinColumns(blocks.map((block) => block(texts)));
}
