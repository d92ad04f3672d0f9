import { findWords, type Span } from '@covtinet/classifiers-core';
import { InputError, labelKey, listed, parseCall, type Prediction, type RunControl } from '@covtinet/core';
import { z } from 'zod';
import type { Predictor } from './log-odds.js';
import { Omissions } from './omissions.js';
import { weighWords } from './weigh-words.js';

/** Texts are explained side by side, which keeps a model's threads busy. */
const TEXTS_AT_ONCE = 16;

export const explainOptions = z.strictObject({
  /** The label to explain. By default, the one that the model gives. */
  label: z.string().optional(),
  /** How many variants of a text the model may be asked about. With more words than this, some are weighed in runs. */
  tries: z.int().min(2).default(128),
});

export type ExplainOptions = z.input<typeof explainOptions> & RunControl;

export interface WeighedWord {
  word: string;
  /** How far the label's log-odds fall without the word: positive where it speaks for the label. */
  weight: number;
  /** Every place where it stands in the text. */
  spans: Span[];
}

export interface LabelExplanation<Label extends string = string> {
  label: Label;
  probability: number;
  /** The text's distinct words, from the strongest for the label to the strongest against it. */
  words: WeighedWord[];
}

export interface Explanation<Label extends string = string> extends LabelExplanation<Label> {
  /** From a multi-label model: the labels that apply, which `label`, the likeliest, need not. */
  labels?: Label[];
  /** From a multi-label model: the other labels that apply, each with its own words. */
  others?: LabelExplanation<Label>[];
}

/** The model's own spelling of a label. */
export function labelIn<Label extends string>(
  { labels }: Pick<Predictor<Label>, 'labels'>,
  given: string,
): Label {
  const label =
    labels.find((one) => one === given) ?? labels.find((one) => labelKey(one) === labelKey(given));
  if (label !== undefined) return label;
  throw new InputError('bad-option', `This model has no label ${listed([given])}.`, {
    remedy: `Give as \`label\` one of ${listed(labels)}.`,
  });
}

/** Says for each text which of its words led any model to its answer. */
export async function explain<Label extends string>(
  model: Predictor<Label>,
  texts: readonly string[],
  options?: ExplainOptions,
): Promise<Explanation<Label>[]> {
  const { settings, control } = parseCall(explainOptions, options);
  const asked = settings.label === undefined ? undefined : labelIn(model, settings.label);

  async function explainOne(text: string, whole: Prediction<Label>): Promise<Explanation<Label>> {
    const words = [...findWords(text).values()];
    const omissions = new Omissions(model, text, words, whole, control.signal);
    async function explainLabel(label: Label): Promise<LabelExplanation<Label>> {
      const weights = await weighWords(omissions, label, settings.tries);
      const weighed = words.map(({ word, spans }, place) => ({ word, weight: weights[place], spans }));
      return { label, probability: whole.scores[label], words: weighed.sort((a, b) => b.weight - a.weight) };
    }
    const first = await explainLabel(asked ?? whole.label);
    if (!whole.labels) return first;
    const others = asked === undefined ? whole.labels.filter((label) => label !== first.label) : [];
    return { ...first, labels: whole.labels, others: await Array.fromAsync(others, explainLabel) };
  }

  const predictions = await model.predict(texts, control);
  const explanations: Explanation<Label>[] = [];
  for (let first = 0; first < texts.length; first += TEXTS_AT_ONCE) {
    const batch = texts.slice(first, first + TEXTS_AT_ONCE);
    explanations.push(
      ...(await Promise.all(batch.map((text, row) => explainOne(text, predictions[first + row])))),
    );
    control.onProgress?.({
      type: 'progress',
      stage: 'Explaining',
      done: explanations.length,
      total: texts.length,
      unit: 'texts',
    });
  }
  return explanations;
}

/** The whole of a text in order, as its words with their weights and what lies between them with a weight of 0. */
export function piecesOf(
  text: string,
  { words }: Pick<LabelExplanation, 'words'>,
): [piece: string, weight: number][] {
  const placed = words.flatMap(({ spans, weight }) => spans.map(([start, end]) => ({ start, end, weight })));
  const pieces: [string, number][] = [];
  let from = 0;
  for (const { start, end, weight } of placed.sort((a, b) => a.start - b.start)) {
    if (start > from) pieces.push([text.slice(from, start), 0]);
    pieces.push([text.slice(start, end), weight]);
    from = end;
  }
  if (from < text.length) pieces.push([text.slice(from), 0]);
  return pieces;
}
