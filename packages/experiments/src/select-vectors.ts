import type { Fusion } from '@covtinet/embeddings-core';
import { selectBest, type Evaluation } from '@covtinet/intrinsic-eval';
import type { StudyResults } from './results.js';
import { present, type Session } from './session.js';
import { vectorsIn } from './steps/embed.js';
import type { Source } from './steps/step.js';

export interface VectorChoice {
  name: string;
  sources: Source[];
  method?: string;
  fusion?: Fusion;
  evaluation?: Evaluation;
  score: number;
}

export interface Selection {
  /** The best model of each method. */
  best: VectorChoice[];
  /** The fusions of those, best first. */
  fused: VectorChoice[];
  ranking: StudyResults['vectors'];
}

/** Trains the embedding grid, keeps the best of each method, and ranks their fusions: CovTiNet's Algorithm 3. */
export async function selectVectors(
  { plan, steps, sources, attempt }: Session,
  data: Source,
): Promise<Selection> {
  const { corpus, select } = plan.study.embeddings ?? {};
  const scored = async (choice: Omit<VectorChoice, 'score'>): Promise<VectorChoice> => {
    if (!select) return { ...choice, score: 0 };
    const [pairs, analogies] = [await sources(select.pairs ?? []), await sources(select.analogies ?? [])];
    const { output } = await steps.run(`Scoring ${choice.name}`, 'scoreVectors', {
      vectors: choice.sources,
      fusion: choice.fusion,
      pairs,
      analogies,
    });
    return { ...choice, evaluation: output, score: output.score };
  };
  const text = corpus ? { corpus: await sources(corpus) } : { data };
  const trained = plan.embeddings.map(({ name, method, options }) =>
    attempt(name, async () => {
      const { source } = await steps.run(`Training ${name}`, 'embed', { method, options, ...text });
      return scored({ name, method, sources: [vectorsIn(source)] });
    }),
  );
  const singles = present(await Promise.all(trained));
  const best = selectBest(singles);
  const fusions = plan.subsets.flatMap((methods) => {
    const parts = methods.flatMap((method) => best.find((one) => one.method === method)?.sources ?? []);
    return (parts.length === methods.length ? select!.fusions : []).map((fusion) => {
      const name = `${fusion} of ${methods.join(' + ')}`;
      return attempt(name, () => scored({ name, fusion, sources: parts }));
    });
  });
  const byScore = (choices: VectorChoice[]): VectorChoice[] => choices.toSorted((a, b) => b.score - a.score);
  const fused = byScore(present(await Promise.all(fusions)));
  const chosen = new Set([...best, ...fused.slice(0, select?.keepFused)]);
  const ranking = byScore([...singles, ...fused]).map((choice) => ({
    name: choice.name,
    isFused: choice.fusion !== undefined,
    chosen: chosen.has(choice),
    evaluation: choice.evaluation,
  }));
  return { best, fused, ranking };
}
