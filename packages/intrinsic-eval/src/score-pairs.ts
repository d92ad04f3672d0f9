import { cosine } from '@covtinet/embeddings-core';
import { mean, sampleCorrelation, sampleRankCorrelation } from 'simple-statistics';
import type { PairSet } from './read-pairs.js';
import type { TestVocabulary } from './test-vocabulary.js';

/** Cosines and correlations cover the pairs whose words are both known, and are null if undefined. */
export interface PairScores {
  name: string;
  pairs: number;
  /** The share of pairs with an unknown word. */
  unknownShare: number;
  meanCosine: number | null;
  spearman: number | null;
  pearson: number | null;
  /** The mean of Spearman and Pearson, times the known share, so that skipping pairs has a price. */
  score: number;
}

export function scorePairs(
  vocabulary: TestVocabulary,
  { name, pairs }: PairSet,
  subwords: boolean,
): PairScores {
  const { vectors } = vocabulary;
  const vectorOf = (word: string): Float32Array | undefined => {
    const index = vocabulary.indexOf(word);
    if (index >= 0) return vectors.viewAt(index).slice();
    return subwords && vectors.subwords ? vectors.get(vocabulary.fold(word)) : undefined;
  };
  const ratings: number[] = [];
  const cosines: number[] = [];
  for (const [one, other, rating] of pairs) {
    const [a, b] = [vectorOf(one), vectorOf(other)];
    if (!a || !b) continue;
    ratings.push(rating);
    cosines.push(cosine(a, b));
  }
  const { spearman, pearson } = correlations(ratings, cosines);
  const knownShare = cosines.length / pairs.length;
  return {
    name,
    pairs: pairs.length,
    unknownShare: 1 - knownShare,
    meanCosine: cosines.length > 0 ? mean(cosines) : null,
    spearman,
    pearson,
    score: (knownShare * ((spearman ?? 0) + (pearson ?? 0))) / 2,
  };
}

export function correlations(a: number[], b: number[]): Record<'spearman' | 'pearson', number | null> {
  if (new Set(a).size < 2 || new Set(b).size < 2) return { spearman: null, pearson: null };
  return { spearman: sampleRankCorrelation(a, b), pearson: sampleCorrelation(a, b) };
}
