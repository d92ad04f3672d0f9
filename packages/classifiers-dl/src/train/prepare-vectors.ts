import { foldWord } from '@covtinet/bengali-normalizer';
import { InputError, noteDetail, type NamedArrays, type RunControl } from '@covtinet/core';
import { VECTOR_TRAINERS, type EmbeddingMethod } from '@covtinet/embeddings';
import { checkCoverage, packVectors, vectorSource, type WordVectors } from '@covtinet/embeddings-core';
import { encodeCorpus } from '@covtinet/embeddings-core/training';
import type { wordOptions } from '@covtinet/task';
import type { z } from 'zod';
import { withCentre } from '../embedding.js';
import type { VectorSettings } from '../settings.js';

/** For all of a model's vectors together. With the network, the folder then stays under 250 MB. */
const VECTOR_BYTES = 180e6;
export const DEFAULT_DIM = 100;
/** The paper's smaller window. Wide windows give topical vectors, which suit classification. */
const WINDOW = 12;
/** The paper drops words seen once. */
const MIN_COUNT = 2;

/** Passes over the text such that about this many words are seen, within bounds. */
const EPOCH_RULES: Record<EmbeddingMethod, { words: number; least: number; most: number }> = {
  glove: { words: 30e6, least: 5, most: 30 },
  fasttext: { words: 20e6, least: 3, most: 50 },
  word2vec: { words: 20e6, least: 3, most: 50 },
};

export interface VectorNeeds extends RunControl {
  /** The vectors that the network has by default. */
  usual: EmbeddingMethod[];
  /** The training texts, whole. */
  texts: readonly string[];
  /** How often the network will see each word. */
  wordCounts: ReadonlyMap<string, number>;
}

/** Packs the given vectors, then trains and packs those that the model still lacks. */
export async function prepareVectors(
  settings: VectorSettings & z.output<typeof wordOptions> & { seed: number; threads: number },
  needs: VectorNeeds,
): Promise<NamedArrays[]> {
  const { wordCounts, usual, signal, onProgress } = needs;
  const total =
    settings.vectors.length +
    (settings.embeddings?.length ?? Math.max(0, usual.length - settings.vectors.length));
  if (total === 0)
    throw new InputError('bad-option', 'The model needs vectors, but none are given or to be trained.');
  const packed: NamedArrays[] = [];
  const pack = async (source: WordVectors | string): ReturnType<typeof packVectors> => {
    const fold = settings.normalize === 'none' ? undefined : foldWord;
    const result = await packVectors(source, {
      keep: wordCounts.keys(),
      maxBytes: VECTOR_BYTES / total,
      foldWord: fold,
      signal,
      onProgress,
    });
    packed.push(withCentre(result.arrays, wordCounts.keys()));
    return result;
  };

  let hasSubwords = false;
  for (const source of settings.vectors.map(vectorSource)) {
    const { known, method } = await pack(source);
    checkCoverage(source, known, wordCounts, needs);
    hasSubwords ||= method === 'fasttext';
  }
  // fastText's partner is GloVe, and that of any other vectors is fastText.
  const partners =
    settings.vectors.length === 0 ? usual : usual.filter((method) => (method === 'fasttext') !== hasSubwords);
  const methods = settings.embeddings ?? partners.slice(0, total - packed.length);
  if (methods.length === 0) return packed;

  const { seed, threads, normalize, stopWords } = settings;
  const corpus = await encodeCorpus([{ texts: needs.texts }, ...settings.corpus], {
    normalize,
    stopWords,
    minCount: MIN_COUNT,
    keep: wordCounts.keys(),
    signal,
    onProgress,
  });
  try {
    const dim = settings.dim ?? packed[0]?.centre.data.length ?? DEFAULT_DIM;
    for (const method of methods) {
      const { words, least, most } = EPOCH_RULES[method];
      const epochs =
        settings.embeddingEpochs ?? Math.min(most, Math.max(least, Math.round(words / corpus.tokens)));
      noteDetail(
        needs,
        `Training ${method} vectors: ${dim} dimensions, ${epochs} passes over ${corpus.tokens.toLocaleString('en')} words.`,
      );
      const { train } = VECTOR_TRAINERS[method];
      await pack(await train(corpus, { dim, window: WINDOW, epochs, seed, threads, signal, onProgress }));
    }
  } finally {
    await corpus.dispose();
  }
  return packed;
}
