import { fuseVectors, readVectors, writeVectors, type Fusion } from '@covtinet/embeddings-core';
import { fastTextOptions, trainFastText } from '@covtinet/embeddings-fasttext';
import { gloveOptions, trainGlove } from '@covtinet/embeddings-glove';
import { trainWord2Vec, word2VecOptions } from '@covtinet/embeddings-word2vec';
import { evaluateVectors, type Evaluation } from '@covtinet/intrinsic-eval';
import { join } from 'node:path';
import type { Method } from '../study/schema.js';
import { readFold } from './split-data.js';
import { pathsOf, type Source, type Workplace } from './step.js';

export const EMBEDDING_METHODS = {
  glove: { train: trainGlove, schema: gloveOptions },
  fasttext: { train: trainFastText, schema: fastTextOptions },
  word2vec: { train: trainWord2Vec, schema: word2VecOptions },
};

export const vectorsIn = ({ path, hash }: Source): Source => ({ path: join(path, 'vectors.bin'), hash });

/** Trains on `corpus` or, with none, on the training texts of `data`. */
export async function embed(
  { method, options, corpus, data }: { method: Method; options: object; corpus?: Source[]; data?: Source },
  { folder, engine, control }: Workplace,
): Promise<void> {
  const text = corpus ? pathsOf(corpus) : { texts: (await readFold(data!, 0)).train.map(({ text }) => text) };
  const vectors = await EMBEDDING_METHODS[method].train(text, {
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
