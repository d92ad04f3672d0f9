// Under the `scaled` weighting a linear model's score is a sum over the text's words:
//   biases + (Σ what each word gives + Σ what each pair of neighbours gives) / √words
// No preset's words reach across a space. So what lies between two spaces is cleaned, cut and looked up once, and after
// that it costs one row of additions.
import type { Scored } from '@covtinet/classifiers-core';
import { extendHash, hashText, type StoredModel } from '@covtinet/core';
import { readWords, wordsOf } from '@covtinet/task/presets';
import { charColumns } from './features/count-ngrams.js';
import { indexOf } from './features/open-features.js';
import { openCompactWeights } from './learners/compact-weights.js';
import type { Shape } from './learners/learner.js';
import { planeLabels } from './learners/linear.js';
import { PieceMemory } from './piece-memory.js';
import type { FeatureSettings } from './settings.js';

const SPACE = 32;

// A piece's record: its words, those of them that the model lists, its n-grams that the model has, the hashes of its
// first and last word, and from `SUMS` on what it gives each plane.
const WORDS = 0;
const LISTED = 1;
const FOUND = 2;
const FIRST = 3;
const LAST = 4;
const SUMS = 5;

export const isSummable = ({ weighting, features, wordNgrams }: FeatureSettings): boolean =>
  weighting === 'scaled' && features.join() === 'words,chars' && wordNgrams === 2;

export function summedScorer(
  parts: StoredModel['parts'],
  settings: FeatureSettings,
  shape: Omit<Shape, 'width'>,
): (texts: readonly string[]) => Scored {
  const words = indexOf(parts.words);
  const chars = indexOf(parts.chars);
  const { length: planes, 0: firstLabel } = planeLabels(shape);
  const { biases, bases, addColumn } = openCompactWeights(
    parts.learner ?? {},
    words.size + chars.size,
    planes,
  );
  const cleaning = { preset: settings.normalize, stopWords: settings.stopWords };
  const charColumnOf = (ngram: number): number => chars.find(ngram);
  const sums = new Float64Array(planes);

  /** Adds a pair of neighbours to `totals`, and counts it, if the model has it. */
  function addPair(before: number, after: number, totals: Float64Array, first: number): number {
    const column = words.find(extendHash(extendHash(0, after), before));
    if (column < 0) return 0;
    addColumn(column, 1, totals, first);
    return 1;
  }

  function fill(piece: string, record: number): void {
    const own = wordsOf(piece, cleaning);
    let listed = 0;
    let found = 0;
    let last = 0;
    sums.fill(0);
    for (let at = 0; at < own.length; at++) {
      const hash = hashText(own[at]);
      if (at === 0) integers[record + FIRST] = hash;
      else found += addPair(last, hash, sums, 0);
      last = hash;
      const whole = words.find(extendHash(0, hash));
      if (whole >= 0) {
        addColumn(whole, 1, sums, 0);
        listed++;
      }
      for (const column of charColumns(own[at], settings.charNgrams, charColumnOf)) {
        if (column < 0) continue;
        addColumn(words.size + column, 1, sums, 0);
        found++;
      }
    }
    integers[record + WORDS] = own.length;
    integers[record + LISTED] = listed;
    integers[record + FOUND] = listed + found;
    integers[record + LAST] = last;
    for (let plane = 0; plane < planes; plane++) floats[record + SUMS + plane] = sums[plane];
  }
  const memory = new PieceMemory(SUMS + planes, fill);
  const { integers, floats } = memory;

  return (texts) => {
    const scores = new Float64Array(texts.length * shape.classes);
    const blank: number[] = [];
    const remarks: Record<string, number[]> = {};
    for (let row = 0; row < texts.length; row++) {
      const text = texts[row];
      const first = row * shape.classes + firstLabel;
      let count = 0;
      let listed = 0;
      let found = 0;
      let last = 0;
      for (let end = 0; end < text.length; end++) {
        const start = end;
        let hash = 0;
        for (let unit; end < text.length && (unit = text.charCodeAt(end)) !== SPACE; end++)
          hash = extendHash(hash, unit);
        const record = memory.recordOf(text, start, end, hash);
        if (integers[record + WORDS] === 0) continue;
        if (count > 0) found += addPair(last, integers[record + FIRST], scores, first);
        count += integers[record + WORDS];
        listed += integers[record + LISTED];
        found += integers[record + FOUND];
        last = integers[record + LAST];
        for (let plane = 0; plane < planes; plane++) scores[first + plane] += floats[record + SUMS + plane];
      }
      const scale = 1 / Math.sqrt(count || 1);
      for (let plane = 0; plane < planes; plane++)
        scores[first + plane] = biases[plane] + scale * (scores[first + plane] + found * bases[plane]);
      if (found === 0) blank.push(row);
      // There is nothing to remark on in a text of mostly known words.
      if (2 * listed <= count)
        for (const remark in readWords([text], settings).remarks) (remarks[remark] ??= []).push(row);
    }
    return { scores, blank, remarks };
  };
}
