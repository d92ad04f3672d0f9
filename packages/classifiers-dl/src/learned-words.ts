// A-BiLSTM's other input features: vectors that are learnt from the labels alone, for words or n-grams of words.
import { InputError, tally, type NamedArrays } from '@covtinet/core';
import { input, multiply, type Feeds, type Tensor } from '@covtinet/tensor/graph';
import { normal, type Scope } from '@covtinet/training/scoring';
import type { InputFeature } from './settings.js';

/** How many words make one term. */
export const TERM_WORDS: Record<InputFeature, number> = {
  vectors: 1,
  words: 1,
  tfidf: 1,
  '2-gram': 2,
  '3-gram': 3,
};

/** At 100 dimensions, this keeps the table within 80 MB. */
const MAX_TERMS = 200_000;

/** The term that starts at each word. Those near the end are shorter, so that one word is enough. */
export function termsOf(texts: string[][], feature: InputFeature): string[][] {
  const size = TERM_WORDS[feature];
  return size === 1
    ? texts
    : texts.map((words) => words.map((_, start) => words.slice(start, start + size).join(' ')));
}

/** Chooses the terms that get a vector: the commonest of those in two texts or more. */
export function chooseTerms(texts: readonly string[][], feature: InputFeature, dim: number): NamedArrays {
  const chosen = [...tally(texts.flatMap((terms) => [...new Set(terms)]))]
    .filter(([, count]) => count > 1)
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAX_TERMS);
  if (chosen.length === 0)
    throw new InputError('bad-data', `No term of the "${feature}" input is in two texts.`, {
      remedy: 'Set `input` to vectors.',
    });
  // A term's frequency is in how often it enters the sequence, so only the inverse document frequency is a weight.
  const rarities = chosen.map(([, count]) =>
    feature === 'tfidf' ? 1 + Math.log((1 + texts.length) / (1 + count)) : 1,
  );
  const mean = rarities.reduce((a, b) => a + b) / rarities.length;
  const text = new TextEncoder().encode(chosen.map(([term]) => term).join('\n'));
  return {
    text: { shape: [text.length], data: text },
    scales: { shape: [chosen.length], data: Float32Array.from(rarities, (rarity) => rarity / mean) },
    dim: { shape: [1], data: Int32Array.of(dim) },
  };
}

export class LearnedWords {
  readonly terms: string[];
  readonly #rowOf: Map<string, number>;
  readonly #scales: Float32Array;
  readonly #dim: number;

  constructor({ text, scales, dim }: NamedArrays) {
    if (!(text?.data instanceof Uint8Array && scales?.data instanceof Float32Array && dim))
      throw new InputError('bad-model', "The model's vocabulary is missing.");
    this.terms = new TextDecoder().decode(text.data.slice()).split('\n');
    this.#rowOf = new Map(this.terms.map((term, row) => [term, row]));
    [this.#scales, this.#dim] = [scales.data, dim.data[0]];
  }

  knows(term: string): boolean {
    return this.#rowOf.has(term);
  }

  /** [words, dim], for the distinct terms that `feeds` was given. An unknown one is zero. */
  graph(scope: Scope): Tensor {
    const rows = scope.rows(
      'terms',
      [this.terms.length, this.#dim],
      normal(0.1),
      input('termRows', ['words'], 'int32'),
    );
    return multiply(rows, input('termScales', ['words', 1]));
  }

  feeds(terms: readonly string[]): Feeds {
    const rows = Int32Array.from(terms, (term) => this.#rowOf.get(term) ?? -1);
    return {
      termRows: { data: rows, shape: [rows.length] },
      termScales: { data: Float32Array.from(rows, (row) => this.#scales[row] ?? 0), shape: [rows.length, 1] },
    };
  }
}
