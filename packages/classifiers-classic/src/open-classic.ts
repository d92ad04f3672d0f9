import type { Scored, Scorer } from '@covtinet/classifiers-core';
import { parseStored, type StoredModel } from '@covtinet/core';
import { readWords } from '@covtinet/task/presets';
import { openFeatures } from './features/open-features.js';
import type { Learner } from './learners/learner.js';
import { storedFeatures } from './settings.js';
import type { SparseRows } from './sparse-rows.js';
import { isSummable, summedScorer } from './summed-scorer.js';

export function scoreRows(
  score: ReturnType<Learner['open']>,
  rows: SparseRows,
  chosen: readonly number[],
  classes: number,
): Scored {
  const scores = new Float64Array(chosen.length * classes);
  const blank: number[] = [];
  chosen.forEach((row, place) => {
    scores.set(score(rows, row), place * classes);
    if (rows.starts[row] === rows.starts[row + 1]) blank.push(place);
  });
  return { scores, blank };
}

export async function openClassic(
  learner: Pick<Learner, 'open'>,
  { manifest, parts }: StoredModel,
): Promise<Scorer> {
  const preprocessing = parseStored(storedFeatures, manifest.preprocessing);
  const labelling = { classes: manifest.labels.length, multiLabel: Boolean(manifest.multiLabel) };
  if (isSummable(preprocessing)) {
    const sum = summedScorer(parts, preprocessing, labelling);
    return { score: async (texts) => sum(texts) };
  }
  const featuresOf = await openFeatures(parts, preprocessing);
  const score = learner.open(parts.learner ?? {}, { ...labelling, width: featuresOf([]).width });
  return {
    async score(texts) {
      const { words, remarks } = readWords(texts, preprocessing);
      return { ...scoreRows(score, featuresOf(words), [...texts.keys()], labelling.classes), remarks };
    },
  };
}
