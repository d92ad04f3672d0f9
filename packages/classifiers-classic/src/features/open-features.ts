import { HashIndex, InputError, type StoredModel } from '@covtinet/core';
import type { FeatureSettings } from '../settings.js';
import type { SparseRows } from '../sparse-rows.js';
import { countNgrams } from './count-ngrams.js';
import { applyTfIdf, joinColumns } from './weigh.js';

export type Featurizer = (texts: readonly string[][]) => SparseRows;

export async function openFeatures(
  parts: StoredModel['parts'],
  settings: FeatureSettings,
): Promise<Featurizer> {
  const open = async (kind: FeatureSettings['features'][number]): Promise<Featurizer> => {
    if (kind === 'vectors') return (await import('./mean-vectors.js')).meanVectors(parts.vectors ?? {});
    const { hashes, idf } = parts[kind] ?? {};
    if (!hashes || (settings.weighting === 'tfidf' && idf?.data.length !== hashes.data.length))
      throw new InputError('bad-model', "The model's n-grams are missing or damaged.");
    const index = new HashIndex(hashes.data);
    return (texts) => {
      const counts = countNgrams(texts, kind, settings, index);
      if (idf) applyTfIdf(counts, idf.data as Float32Array);
      return counts;
    };
  };
  const blocks = await Promise.all([...new Set(settings.features)].map(open));
  return (texts) => joinColumns(blocks.map((block) => block(texts)));
}
