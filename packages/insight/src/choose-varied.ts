// Facility location: each pick is the text that most raises Σ uncertainty · likeness to the nearest pick, over the shortlist.
// Two texts are alike if they share character n-grams and the model doubts them in the same way.
import { featureSettings } from '@covtinet/classifiers-classic/features';
import { fitFeatures } from '@covtinet/classifiers-classic/fitting';
import { indexOfLargest } from '@covtinet/core';
import { wordsOf } from '@covtinet/task/presets';

const COMPARED_WORDS = 100;
/** Likeness takes the square of its texts, so a longer shortlist is cut into parts of this size. */
const LARGEST_PART = 1200;

export interface Candidate {
  text: string;
  uncertainty: number;
  probabilities: number[];
}

/** [texts, texts], from 0 to 1. */
async function likenessOf(candidates: Candidate[], signal?: AbortSignal): Promise<Float32Array[]> {
  const words = candidates.map(({ text }) => wordsOf(text, { maxWords: COMPARED_WORDS }));
  const { rows } = await fitFeatures(words, featureSettings.parse({ features: ['chars'] }), { signal });
  const { starts, columns, values, width } = rows;
  const roots = candidates.map(({ probabilities }) => probabilities.map(Math.sqrt));
  const cosines = candidates.map(() => new Float32Array(candidates.length));
  const distances = candidates.map(() => new Float32Array(candidates.length));
  const dense = new Float32Array(width);
  let allDistances = 0;
  for (let row = 0; row < candidates.length; row++) {
    signal?.throwIfAborted();
    for (let at = starts[row]; at < starts[row + 1]; at++) dense[columns[at]] = values[at];
    for (let other = 0; other < row; other++) {
      let cosine = 0;
      for (let at = starts[other]; at < starts[other + 1]; at++) cosine += dense[columns[at]] * values[at];
      // Hellinger's distance, squared.
      let distance = 0;
      for (let label = 0; label < roots[row].length; label++)
        distance += (roots[row][label] - roots[other][label]) ** 2;
      cosines[row][other] = cosines[other][row] = cosine;
      distances[row][other] = distances[other][row] = distance;
      allDistances += 2 * distance;
    }
    cosines[row][row] = 1;
    for (let at = starts[row]; at < starts[row + 1]; at++) dense[columns[at]] = 0;
  }
  const usual = allDistances / candidates.length ** 2 || 1;
  return cosines.map((own, row) =>
    own.map((cosine, other) => cosine * Math.exp(-distances[row][other] / usual)),
  );
}

/** The positions of the picks, with what each added. */
function cover(
  likeness: Float32Array[],
  weights: number[],
  count: number,
): { place: number; gain: number }[] {
  const covered = new Float32Array(weights.length);
  const gainOf = (place: number): number =>
    likeness[place].reduce(
      (total, like, other) => total + weights[other] * Math.max(0, like - covered[other]),
      0,
    );
  const gains = weights.map((_, place) => gainOf(place));
  const picks = [];
  while (picks.length < count) {
    // A gain only ever falls, so a text whose gain is as it was is still the best.
    const place = indexOfLargest(gains);
    const gain = gainOf(place);
    if (gain < gains[place]) {
      gains[place] = gain;
      continue;
    }
    picks.push({ place, gain });
    gains[place] = -Infinity;
    likeness[place].forEach((like, other) => (covered[other] = Math.max(covered[other], like)));
  }
  return picks;
}

/** The `count` candidates that best stand for all of them, the best first. */
export async function chooseVaried<Item extends Candidate>(
  candidates: Item[],
  count: number,
  signal?: AbortSignal,
): Promise<Item[]> {
  // Texts that are alike have like probabilities, so this order keeps most of them in one part.
  const ordered = candidates
    .map((item) => ({ item, label: indexOfLargest(item.probabilities) }))
    .sort((a, b) => a.label - b.label || b.item.uncertainty - a.item.uncertainty)
    .map(({ item }) => item);
  const parts = Math.ceil(ordered.length / LARGEST_PART);
  const edge = (part: number): number => Math.round((part * ordered.length) / parts);
  const due = (part: number): number => Math.round(edge(part) * Math.min(1, count / ordered.length));
  const chosen: { item: Item; gain: number }[] = [];
  for (let part = 0; part < parts; part++) {
    const own = ordered.slice(edge(part), edge(part + 1));
    const weights = own.map(({ uncertainty }) => uncertainty);
    const picks = cover(await likenessOf(own, signal), weights, due(part + 1) - due(part));
    for (const { place, gain } of picks) chosen.push({ item: own[place], gain });
  }
  return chosen.sort((a, b) => b.gain - a.gain).map(({ item }) => item);
}
