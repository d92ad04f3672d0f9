import { HashIndex, InputError, type NamedArrays, type RunControl } from '@covtinet/core';
import type { WordVectors } from '@covtinet/embeddings-core';
import type { FeatureSettings } from '../settings.js';
import type { SparseRows } from '../sparse-rows.js';
import { countNgrams } from './count-ngrams.js';
import { applyTfIdf, inverseFrequencies, joinColumns } from './weigh.js';

type Texts = readonly string[][];
/** A model's parts, by the name of their feature. */
type Parts = Record<string, NamedArrays>;
export type Featurizer = (texts: Texts) => SparseRows;

/** Chooses the features of the training texts. Gives their rows, and what is needed to make those of other texts. */
export async function fitFeatures(
  texts: Texts,
  settings: FeatureSettings & { vectors: (string | WordVectors)[] },
  control: RunControl,
): Promise<{ rows: SparseRows; parts: Parts }> {
  const parts: Parts = {};
  const blocks: SparseRows[] = [];
  for (const kind of new Set(settings.features)) {
    if (kind === 'vectors') {
      const { packFor, meanVectors } = await import('./mean-vectors.js');
      parts.vectors = await packFor(texts, settings.vectors, settings, control);
      blocks.push(meanVectors(parts.vectors)(texts));
      continue;
    }
    const index = new HashIndex();
    const counts = countNgrams(texts, kind, settings, index, true);
    parts[kind] = { hashes: { shape: [index.size], data: index.hashes() } };
    if (settings.weighting === 'tfidf') {
      const data = inverseFrequencies(counts);
      applyTfIdf(counts, data);
      parts[kind].idf = { shape: [index.size], data };
    }
    blocks.push(counts);
  }
  return { rows: joinColumns(blocks), parts };
}

export async function openFeatures(parts: Parts, settings: FeatureSettings): Promise<Featurizer> {
  const open = async (kind: FeatureSettings['features'][number]): Promise<Featurizer> => {
    if (kind === 'vectors') return (await import('./mean-vectors.js')).meanVectors(parts.vectors ?? {});
    const { hashes, idf } = parts[kind] ?? {};
    if (!hashes || (settings.weighting === 'tfidf' && idf?.data.length !== hashes.data.length))
      throw new InputError('bad-model', "The model's n-grams are missing or damaged.");
    const index = new HashIndex(hashes.data);
    return (texts) => {
      const counts = countNgrams(texts, kind, settings, index, false);
      if (idf) applyTfIdf(counts, idf.data as Float32Array);
      return counts;
    };
  };
  const blocks = await Promise.all([...new Set(settings.features)].map(open));
  return (texts) => joinColumns(blocks.map((block) => block(texts)));
}
