import { keywordsOf } from '@covtinet/classifiers-core';
import { InputError, labelsOf, parseCall, type RunControl } from '@covtinet/core';
import { z } from 'zod';
import { explainOptions, labelIn } from './explain.js';
import { logOdds, type Predictor } from './log-odds.js';

export const strongestOptions = z.strictObject({
  label: explainOptions.shape.label,
  /** The most words of a label. */
  top: z.int().min(1).default(10),
  /** Texts whose words are tried, in place of those that the model kept from its training. */
  texts: z.array(z.string()).readonly().optional(),
});

export type StrongestOptions = z.input<typeof strongestOptions> & RunControl;

export interface LabelWords<Label extends string = string> {
  label: Label;
  /** The strongest first. A weight is how far the word, as a text by itself, raises the label's log-odds above an empty text's. */
  words: { word: string; weight: number }[];
}

async function candidatesOf(
  model: Predictor,
  texts: readonly string[] | undefined,
  control: RunControl,
): Promise<string[]> {
  if (texts) {
    const found = await model.predict(texts, control);
    const targets = found.map((answer) => labelsOf(answer).map((label) => model.labels.indexOf(label)));
    return keywordsOf({ texts: [...texts], targets }, model.labels.length);
  }
  if (model.digest) return model.digest.keywords;
  throw new InputError('bad-option', 'This model keeps no words of its training texts.', {
    remedy: 'Give it texts to find the `strongest` words in, or train it again.',
  });
}

/** The words that speak most for each of a model's labels. */
export async function strongestWords<Label extends string>(
  model: Predictor<Label>,
  options?: StrongestOptions,
): Promise<LabelWords<Label>[]> {
  const { settings, control } = parseCall(strongestOptions, options);
  const labels = settings.label === undefined ? model.labels : [labelIn(model, settings.label)];
  const candidates = await candidatesOf(model, settings.texts, control);
  const [empty, ...alone] = await model.predict(['', ...candidates], { signal: control.signal });
  const weighed = candidates.map((word, place) => {
    const weights = model.labels.map((label) => logOdds(alone[place], label) - logOdds(empty, label));
    // With many labels a word lifts several a little, and belongs to the one that it lifts most.
    const least = model.multiLabel ? 0 : Math.max(...weights);
    return { word, weights, least };
  });
  return labels.map((label) => {
    const column = model.labels.indexOf(label);
    const words = weighed
      .filter(({ weights, least }) => weights[column] > 0 && weights[column] >= least)
      .map(({ word, weights }) => ({ word, weight: weights[column] }));
    return { label, words: words.sort((a, b) => b.weight - a.weight).slice(0, settings.top) };
  });
}
