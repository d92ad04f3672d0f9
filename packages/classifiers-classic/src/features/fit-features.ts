import { HashIndex, type RunControl, type StoredModel } from '@covtinet/core';
import type { FeatureSettings } from '../settings.js';
import type { SparseRows } from '../sparse-rows.js';
import { countNgrams } from './count-ngrams.js';
import { applyTfIdf, inverseFrequencies, joinColumns, scaleByLength } from './weigh.js';

/** Chooses the features of the training texts. Gives their rows, and what is needed to make those of other texts. */
export async function fitFeatures(
  texts: readonly string[][],
  settings: FeatureSettings & { vectors?: readonly (string | object)[] },
  control: RunControl,
): Promise<{ rows: SparseRows; parts: StoredModel['parts'] }> {
  const parts: StoredModel['parts'] = {};
  const blocks: SparseRows[] = [];
  for (const kind of new Set(settings.features)) {
    if (kind === 'vectors') {
      const [{ packFor }, { meanVectors }] = await Promise.all([
        import('./pack-for.js'),
        import('./mean-vectors.js'),
      ]);
      parts.vectors = await packFor(texts, settings.vectors ?? [], settings, control);
      blocks.push(meanVectors(parts.vectors)(texts));
      continue;
    }
    const index = new HashIndex();
    const counts = countNgrams(texts, kind, settings, index, { grow: true, signal: control.signal });
    parts[kind] = { hashes: { shape: [index.size], data: index.hashes() } };
    if (settings.weighting === 'tfidf') {
      const data = inverseFrequencies(counts);
      applyTfIdf(counts, data);
      parts[kind].idf = { shape: [index.size], data };
    }
    if (settings.weighting === 'scaled') scaleByLength(counts, texts);
    blocks.push(counts);
  }
  return { rows: joinColumns(blocks), parts };
}
