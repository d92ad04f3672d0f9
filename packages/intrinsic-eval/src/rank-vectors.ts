import { InputError, parseOptions } from '@covtinet/core';
import { fuseVectors, FUSIONS, type WordVectors } from '@covtinet/embeddings-core';
import { z } from 'zod';
import { openVectors, runTests, type Evaluation, type VectorSource } from './evaluate-vectors.js';
import { planTests, type EvaluateOptions } from './test-plan.js';

export interface Candidate {
  name: string;
  vectors: VectorSource;
  /** The group that it competes in for `selectBest`, such as "glove". */
  method?: string;
}

export interface Ranked extends Evaluation {
  name: string;
  method?: string;
}

const schema = z.object({
  /** Also rank the fusion of all the candidates, by each of these methods. */
  fusions: z.array(z.enum(FUSIONS)).readonly().default([]),
});
export type RankOptions = EvaluateOptions & z.input<typeof schema>;

/** Scores each candidate on the same tests, best first. Unless fusing, it holds one set of vectors at a time. */
export async function rankVectors(candidates: readonly Candidate[], options: RankOptions): Promise<Ranked[]> {
  const { fusions } = parseOptions(schema, options);
  if (fusions.length > 0 && candidates.length < 2) {
    throw new InputError('bad-option', 'Fusion needs two or more sets of vectors.');
  }
  const plan = await planTests(options);
  const ranking: Ranked[] = [];
  const held: WordVectors[] = [];
  for (const { name, method, vectors: source } of candidates) {
    const vectors = await openVectors(source, plan);
    ranking.push({ name, method, ...(await runTests(vectors, plan)) });
    if (fusions.length > 0) held.push(vectors);
  }
  for (const method of new Set(fusions)) {
    const fused = await fuseVectors(held, { method, foldWord: plan.fold, ...plan.control });
    const name = `${method}(${candidates.map((candidate) => candidate.name).join(', ')})`;
    ranking.push({ name, method, ...(await runTests(fused, plan)) });
  }
  return ranking.sort((one, other) => other.score - one.score);
}

/** CovTiNet's Algorithm 3: the best of each method, best first. Of equal scores, the earlier wins. */
export function selectBest<Entry extends Pick<Ranked, 'method' | 'score'>>(
  ranking: readonly Entry[],
): Entry[] {
  return ranking
    .toSorted((one, other) => other.score - one.score)
    .filter((entry, index, sorted) => sorted.findIndex(({ method }) => method === entry.method) === index);
}
