// Seconds that a fit takes, from the size of the data. The rates are about two thirds of those of one core of a recent
// server, so that a slower machine still keeps to the budget.
import type { Task } from '@covtinet/classifiers-core';

export interface DataSize {
  rows: number;
  words: number;
  /** Those that a network reads. */
  readWords: number;
  classes: number;
}

const SAMPLED_TEXTS = 2000;
const NETWORK_MAX_LENGTH = 256;

export function sizeOfTask({ train: { texts }, labels }: Task): DataSize {
  const stride = Math.ceil(texts.length / SAMPLED_TEXTS);
  const lengths = texts.filter((_, row) => row % stride === 0).map((text) => text.split(/\s+/).length);
  const total = (most: number): number =>
    (lengths.reduce((sum, length) => sum + Math.min(most, length), 0) * texts.length) / lengths.length;
  return {
    rows: texts.length,
    words: total(Infinity),
    readWords: total(NETWORK_MAX_LENGTH),
    classes: labels.length,
  };
}

/** For a word: making its features, and one fit for 16 labels. */
const LINEAR_RATES: Record<string, { features: number; fit: number }> = {
  svm: { features: 2e-6, fit: 3e-6 },
  logistic: { features: 2e-6, fit: 5e-6 },
  'naive-bayes': { features: 1e-6, fit: 1e-7 },
};

export function linearSeconds(model: string, { words, classes }: DataSize, fits: number): number {
  const { features, fit } = LINEAR_RATES[model];
  return words * (features + fits * fit * Math.ceil(classes / 16));
}

/** For a word and a pass, on one core: of GloVe and fastText together, and of the network. */
const VECTOR_RATE = 6e-6;
const NETWORK_RATE = 4e-5;
const BATCH_SIZE = 32;

const within = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value));

/** CovTiNet's usual passes, or fewer if they would not fit in `allowed` seconds, and the seconds that they take. */
export function planNetwork(
  { rows, words, readWords }: DataSize,
  { threads, trainsVectors, allowed }: { threads: number; trainsVectors: boolean; allowed: number },
): { seconds: number; passes: { epochs?: number; embeddingEpochs?: number } } {
  const cores = threads ** 0.7;
  const usual = {
    epochs: within(Math.ceil((600 * BATCH_SIZE) / rows), 3, 40),
    embeddingEpochs: trainsVectors ? within(Math.round(20e6 / words), 3, 50) : 0,
  };
  const secondsOf = ({ epochs, embeddingEpochs }: typeof usual): number =>
    2 + (embeddingEpochs * words * VECTOR_RATE + epochs * readWords * NETWORK_RATE) / cores;
  const share = allowed / secondsOf(usual);
  if (share >= 1) return { seconds: secondsOf(usual), passes: {} };
  const passes = {
    epochs: Math.max(2, Math.floor(share * usual.epochs)),
    embeddingEpochs: usual.embeddingEpochs && Math.max(2, Math.floor(share * usual.embeddingEpochs)),
  };
  return {
    seconds: secondsOf(passes),
    passes: { ...passes, embeddingEpochs: passes.embeddingEpochs || undefined },
  };
}
