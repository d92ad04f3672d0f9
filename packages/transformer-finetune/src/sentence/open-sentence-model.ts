import type { Backend, StoredWeights } from '@covtinet/tensor';
import { tokensOf } from '../encoder/tokens.js';
import { openTokenizer } from '../tokenizer/tokenizer.js';
import { fromPacked, type PackedEncoder } from './packed-encoder.js';
import { sentenceVectors, type SentenceModules } from './sentence-graph.js';
import { vectorProgram } from './vector-program.js';

/** An encoder with the modules that make one vector of a text's states. */
export interface SentenceModel extends SentenceModules {
  encoder: PackedEncoder;
  /** The weights of the dense steps. */
  weights: StoredWeights;
  /** The length of a vector. */
  size: number;
  maxLength: number;
  /** What is put before every text. */
  prompt: string;
  isLowerCased: boolean;
}

/** [texts, size], with remarks for the user and the positions of the texts that they are about. */
export type EncodeSentences = (
  texts: readonly string[],
) => Promise<{ values: Float32Array; remarks: Record<string, number[]> }>;

/** Runs on the calling thread. */
export async function openSentenceModel(model: SentenceModel, backend: Backend): Promise<EncodeSentences> {
  const { config, spec, weights } = fromPacked(model.encoder);
  const { prompt, maxLength, isLowerCased } = model;
  const tokenizer = openTokenizer(spec);
  const program = await vectorProgram(
    { config, weights: { ...weights, ...model.weights } },
    backend,
    (scope, plan) => ({ vectors: sentenceVectors(scope, plan, model) }),
  );
  return async (texts) => {
    const read = texts.map((text) =>
      tokenizer.encode(isLowerCased ? (prompt + text).toLowerCase() : prompt + text, maxLength),
    );
    const cut = [...read.keys()].filter((text) => read[text].wasCut);
    return {
      values: await program.run(read.map(({ ids }) => tokensOf(ids))),
      remarks: { [`were cut at ${maxLength} tokens.`]: cut },
    };
  };
}
