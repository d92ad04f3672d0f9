import { VECTOR_TRAINERS, type EmbeddingMethod } from '@covtinet/embeddings';
import { fuseVectors, readVectors, writeVectors, type Fusion } from '@covtinet/embeddings-core';
import { evaluateVectors, type Evaluation } from '@covtinet/intrinsic-eval';
import { join } from 'node:path';
import { readFold } from './fold.js';
import { pathsOf, type Source, type Workplace } from './step.js';

export const vectorsIn = ({ path, hash }: Source): Source => ({ path: join(path, 'vectors.bin'), hash });

/** Trains on `corpus` or, with none, on the training texts of `data`. */
export async function embed(
  {
    method,
    options,
    corpus,
    data,
  }: { method: EmbeddingMethod; options: object; corpus?: Source[]; data?: Source },
  { folder, engine, control }: Workplace,
): Promise<void> {
  const text = corpus ? pathsOf(corpus) : { texts: (await readFold(data!, 0)).train.map(({ text }) => text) };
  const vectors = await VECTOR_TRAINERS[method].train(text, {
    ...options,
    threads: engine.threads,
    ...control,
  });
  await writeVectors(vectors, vectorsIn({ path: folder, hash: '' }).path, control);
}

/** Scores one set of vectors, or the fusion of several. */
export async function scoreVectors(
  inputs: { vectors: Source[]; fusion?: Fusion; pairs?: Source[]; analogies?: Source[] },
  { control }: Workplace,
): Promise<Evaluation> {
  const sets = [];
  for (const { path } of inputs.vectors) sets.push(await readVectors(path, control));
  const vectors = inputs.fusion ? await fuseVectors(sets, { method: inputs.fusion, ...control }) : sets[0];
  return evaluateVectors(vectors, {
    pairs: pathsOf(inputs.pairs),
    analogies: pathsOf(inputs.analogies),
    ...control,
  });
}
