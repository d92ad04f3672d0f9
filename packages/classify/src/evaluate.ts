import { InputError, type Classifier, type Example, type RunControl } from '@covtinet/core';
import { matchLabels } from '@covtinet/datasets';
import { scoreClassification, type ClassificationScores } from '@covtinet/metrics';

/** Scores a model on labelled texts. A label that the model does not know is an error. */
export async function evaluate(
  model: Classifier,
  examples: readonly Example[],
  control?: RunControl,
): Promise<ClassificationScores> {
  if (examples.length === 0) throw new InputError('bad-data', 'There are no examples to score.');
  const matched = matchLabels(examples, model.labels);
  const predictions = await model.predict(
    matched.map(({ text }) => text),
    control,
  );
  const labelsOf = (items: { label: string }[]): string[] => items.map(({ label }) => label);
  return scoreClassification(labelsOf(matched), labelsOf(predictions), model.labels);
}
