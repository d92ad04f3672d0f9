import {
  InputError,
  labelsOf,
  parseCall,
  predictOptions,
  type AnyExample,
  type Classifier,
  type OpenPrediction,
  type Prediction,
  type PredictOptions,
} from '@covtinet/core';
import {
  calibrationCurve,
  scoreClassification,
  scoreMultiLabel,
  type ClassificationScores,
} from '@covtinet/metrics';
import { asMultiLabel, matchLabels } from '@covtinet/task';

export type EvaluateOptions = Omit<PredictOptions, 'top'>;

export interface Evaluation extends ClassificationScores {
  /** The mean gap between a probability and how often it is borne out: of the likeliest label, or of each if several may apply. */
  calibrationError: number;
  /** With `abstain`. The other scores are of all the texts in scope, as if none were declined. */
  abstention?: Record<'inScope' | 'outOfScope', { examples: number; declined: number }> & {
    /** Of the texts in scope that were not declined, if there are any. */
    accuracy: number | null;
  };
}

/** Labelled texts, and what a model answered to each. */
export interface Answered {
  examples: AnyExample[];
  predictions: Prediction[];
}

type Model = Pick<Classifier, 'labels' | 'multiLabel' | 'predict'>;

function scoreAnswers(
  { labels, multiLabel }: Model,
  examples: AnyExample[],
  predictions: OpenPrediction[],
): ClassificationScores {
  const expected = examples.map(labelsOf);
  const predicted = predictions.map(({ label, labels: all = [label!] }) => all);
  return multiLabel
    ? scoreMultiLabel(expected, predicted, labels)
    : scoreClassification(expected.flat(), predicted.flat(), labels);
}

function calibrationErrorOf(
  { labels, multiLabel }: Model,
  examples: AnyExample[],
  predictions: OpenPrediction[],
): number {
  const applies: boolean[] = [];
  const probabilities: number[] = [];
  predictions.forEach(({ label: likeliest, scores }, text) => {
    for (const label of multiLabel ? labels : [likeliest!]) {
      applies.push(labelsOf(examples[text]).includes(label));
      probabilities.push(scores[label]);
    }
  });
  return calibrationCurve(applies, probabilities).error;
}

/** Whether the model knows an example's labels, or none of them. A mix is an error, as it is without `abstain`. */
function scopeOf(examples: readonly AnyExample[], labels: readonly string[]): boolean[] {
  const isKnown = (label: string): boolean => {
    try {
      return Boolean(matchLabels([{ text: '', labels: [label] }], labels));
    } catch {
      return false;
    }
  };
  const known = new Set([...new Set(examples.flatMap(labelsOf))].filter(isKnown));
  return examples.map(labelsOf).map((own) => own.length === 0 || own.some((label) => known.has(label)));
}

/** `evaluate`, which also gives the answers that it scored. */
export async function examine(
  model: Model,
  examples: readonly AnyExample[],
  options?: EvaluateOptions,
): Promise<{ scores: Evaluation; answered: Answered }> {
  const {
    settings: { abstain },
    control,
  } = parseCall(predictOptions.omit({ top: true }), options);
  if (examples.length === 0) throw new InputError('bad-data', 'There are no examples to score.');
  if (!model.multiLabel && examples.some((example) => 'labels' in example))
    throw new InputError('bad-data', 'These examples have `labels`, but the model gives one label a text.');
  const shaped = model.multiLabel ? asMultiLabel(examples) : examples;
  const isInScope = abstain === undefined ? shaped.map(() => true) : scopeOf(shaped, model.labels);
  const inScope = <Item>(items: readonly Item[]): Item[] => items.filter((_, text) => isInScope[text]);
  const matched = matchLabels<AnyExample>(inScope(shaped), model.labels);
  if (matched.length === 0) throw new InputError('bad-data', "No example has one of the model's labels.");
  // Nothing is less familiar than 0, so every text gets its answer, and a model with no familiarity is refused.
  const predictions = await model.predict(
    shaped.map(({ text }) => text),
    { ...control, abstain: abstain && 0 },
  );
  const answers = inScope(predictions);
  const scores = {
    ...scoreAnswers(model, matched, answers),
    calibrationError: calibrationErrorOf(model, matched, answers),
  };
  const answered = { examples: matched, predictions: answers as Prediction[] };
  if (abstain === undefined) return { scores, answered };

  const isKept = ({ familiarity }: OpenPrediction): boolean => familiarity! >= abstain;
  const counts = (some: OpenPrediction[]): { examples: number; declined: number } => ({
    examples: some.length,
    declined: some.length - some.filter(isKept).length,
  });
  const kept = matched.filter((_, text) => isKept(answers[text]));
  const abstention = {
    inScope: counts(answers),
    outOfScope: counts(predictions.filter((_, text) => !isInScope[text])),
    accuracy: kept.length > 0 ? scoreAnswers(model, kept, answers.filter(isKept)).accuracy : null,
  };
  return { scores: { ...scores, abstention }, answered };
}

/** Scores a model on labelled texts. A label that the model does not know is an error, or with `abstain` is out of scope. */
export async function evaluate(
  model: Model,
  examples: readonly AnyExample[],
  options?: EvaluateOptions,
): Promise<Evaluation> {
  return (await examine(model, examples, options)).scores;
}
