import { readVectors, type WordVectors } from '@covtinet/embeddings-core';
import { mean } from 'simple-statistics';
import { scoreAnalogies, type AnalogyReport } from './score-analogies.js';
import { scorePairs, type PairScores } from './score-pairs.js';
import { planTests, type EvaluateOptions, type TestPlan } from './test-plan.js';
import { TestVocabulary } from './test-vocabulary.js';

/** Vectors, a vector file, or a function that makes vectors when their turn comes. */
export type VectorSource = WordVectors | string | (() => Promise<WordVectors>);

export interface Evaluation {
  /** The words that counted as known. */
  words: number;
  dim: number;
  pairs: PairScores[];
  analogies?: AnalogyReport;
  /** What ranks vectors: the pair sets' mean score or, without pairs, 3CosAdd accuracy over all questions. */
  score: number;
}

/** Scores vectors on rated word pairs and on analogies. */
export async function evaluateVectors(source: VectorSource, options: EvaluateOptions): Promise<Evaluation> {
  const plan = await planTests(options);
  return runTests(await openVectors(source, plan), plan);
}

export async function openVectors(source: VectorSource, { limit, control }: TestPlan): Promise<WordVectors> {
  if (typeof source === 'string') return readVectors(source, { limit, ...control });
  return typeof source === 'function' ? source() : source;
}

export async function runTests(vectors: WordVectors, plan: TestPlan): Promise<Evaluation> {
  const vocabulary = new TestVocabulary(vectors, plan.limit, plan.fold);
  const pairs = plan.pairs.map((set) => scorePairs(vocabulary, set, plan.subwords));
  const analogies =
    plan.analogies.length > 0 ? await scoreAnalogies(vocabulary, plan.analogies, plan.control) : undefined;
  const score = pairs.length > 0 ? mean(pairs.map((set) => set.score)) : analogies!.total.cosAdd.ofAll;
  return { words: vocabulary.representatives.length, dim: vectors.dim, pairs, analogies, score };
}
