import { InputError, labelsOf, type AnyExample, type Classifier, type RunControl } from '@covtinet/core';
import { asMultiLabel, matchLabels } from '@covtinet/datasets';
import { scoreClassification, scoreMultiLabel, type ClassificationScores } from '@covtinet/metrics';

/** Scores a model on labelled texts. A label that the model does not know is an error. */
export async function evaluate(
  model: Classifier,
  examples: readonly AnyExample[],
  control?: RunControl,
): Promise<ClassificationScores> {
  if (examples.length === 0) throw new InputError('bad-data', 'There are no examples to score.');
  if (!model.multiLabel && examples.some((example) => 'labels' in example))
    throw new InputError('bad-data', 'These examples have `labels`, but the model gives one label a text.');
  const matched = matchLabels<AnyExample>(model.multiLabel ? asMultiLabel(examples) : examples, model.labels);
  const predictions = await model.predict(
    matched.map(({ text }) => text),
    control,
  );
  const [expected, predicted] = [matched.map(labelsOf), predictions.map(labelsOf)];
  return model.multiLabel
    ? scoreMultiLabel(expected, predicted, model.labels)
    : scoreClassification(expected.flat(), predicted.flat(), model.labels);
}
