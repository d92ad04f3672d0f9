import type { Weights } from '@covtinet/tensor';
import type { EncoderConfig } from '../encoder/config.js';
import { encoderShapes } from '../encoder/encoder.js';
import type { PretrainedSettings } from '../options.js';

/** How much of an encoder learns. */
export interface Learning {
  freeze?: number;
  lora?: number;
}

/** Makes a function that says whether the weight of a name learns. */
export function learnsUnder(
  config: EncoderConfig,
  { freeze = 0, lora }: Learning,
): (name: string) => boolean {
  const fixed = lora ? encoderShapes(config) : freeze > 0 ? encoderShapes(config, freeze) : new Map();
  return (name) => !fixed.has(name);
}

/** The weights that learn, and the others, as `fit` takes them. */
export function splitWeights(
  all: Weights,
  learns: (name: string) => boolean,
): { weights: Weights; frozen: Weights } {
  const those = (learning: boolean): Weights =>
    Object.fromEntries(Object.entries(all).filter(([name]) => learns(name) === learning));
  return { weights: those(true), frozen: those(false) };
}

/** The middle of the ranges that BERT's and LoRA's authors advise, for an encoder of width 768. */
const RATES = { full: 3e-5, lora: 5e-4 };
/** An encoder for a hundred languages knows each less well, and stalls at rates that suit the others. */
const MULTILINGUAL = { vocabulary: 100_000, factor: 2 / 3 };

/** A narrower encoder takes larger steps. The word table learns at the same rate. */
export function withRates<Settings extends PretrainedSettings & Learning>(
  settings: Settings,
  { width, vocabulary }: EncoderConfig,
  factor = 1,
): Settings {
  const full =
    factor *
    RATES.full *
    Math.min(4, (768 / width) ** 2) *
    (vocabulary > MULTILINGUAL.vocabulary ? MULTILINGUAL.factor : 1);
  const { learningRate = settings.lora ? RATES.lora : full, rowLearningRate = learningRate } = settings;
  return { ...settings, learningRate, rowLearningRate };
}
