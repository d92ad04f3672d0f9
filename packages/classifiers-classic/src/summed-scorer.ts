// Under the `scaled` weighting a linear model's score is a sum over the text's words:
//   biases + (Σ what each word gives + Σ what each pair of neighbours gives) / √words
// So a word's character n-grams are looked up once, and after that it costs one row of additions.
import { extendHash, hashText, rememberWords, type StoredModel } from '@covtinet/core';
import type { Scored } from '@covtinet/classifiers-core';
import { charColumns, MAX_KNOWN_WORDS } from './features/count-ngrams.js';
import { indexOf } from './features/open-features.js';
import { openCompactWeights } from './learners/compact-weights.js';
import type { Shape } from './learners/learner.js';
import { planeLabels } from './learners/linear.js';
import type { FeatureSettings } from './settings.js';

/** With many labels fewer words are remembered, so that they take about 32 MB at most. */
const MOST_REMEMBERED_NUMBERS = 2 ** 22;

/** What is remembered of a word: these two, and from `SUMS` on, what it gives each plane. */
const HASH = 0;
const FOUND = 1;
const SUMS = 2;

/** For a model whose `features` are words, then chars. */
export function summedScorer(
  parts: StoredModel['parts'],
  { wordNgrams, charNgrams }: FeatureSettings,
  shape: Omit<Shape, 'width'>,
): (texts: readonly string[][]) => Scored {
  const words = indexOf(parts.words);
  const chars = indexOf(parts.chars);
  const { length: planes, 0: firstLabel } = planeLabels(shape);
  const { biases, bases, addColumn } = openCompactWeights(
    parts.learner ?? {},
    words.size + chars.size,
    planes,
  );

  const sums = new Float64Array(planes);
  const entryOf = rememberWords(
    (word) => {
      const hash = hashText(word);
      const own = words.find(extendHash(0, hash));
      let found = Number(own >= 0);
      sums.fill(0);
      if (own >= 0) addColumn(own, 1, sums, 0);
      for (const column of charColumns(word, charNgrams, (ngram) => chars.find(ngram))) {
        if (column < 0) continue;
        addColumn(words.size + column, 1, sums, 0);
        found++;
      }
      const entry = [hash, found];
      for (let plane = 0; plane < planes; plane++) entry.push(sums[plane]);
      return entry;
    },
    Math.min(MAX_KNOWN_WORDS, Math.ceil(MOST_REMEMBERED_NUMBERS / planes)),
  );

  const hashes: number[] = [];
  return (texts) => {
    const scores = new Float64Array(texts.length * shape.classes);
    const blank: number[] = [];
    texts.forEach((text, row) => {
      const first = row * shape.classes + firstLabel;
      let found = 0;
      for (let end = 0; end < text.length; end++) {
        const entry = entryOf(text[end]);
        found += entry[FOUND];
        for (let plane = 0; plane < planes; plane++) scores[first + plane] += entry[SUMS + plane];
        let hash = extendHash(0, (hashes[end] = entry[HASH] | 0));
        for (let start = end - 1; start >= 0 && end - start < wordNgrams; start--) {
          const column = words.find((hash = extendHash(hash, hashes[start])));
          if (column < 0) continue;
          addColumn(column, 1, scores, first);
          found++;
        }
      }
      if (found === 0) blank.push(row);
      const scale = 1 / Math.sqrt(text.length || 1);
      for (let plane = 0; plane < planes; plane++)
        scores[first + plane] = biases[plane] + scale * (scores[first + plane] + found * bases[plane]);
    });
    return { scores, blank };
  };
}
