import type { Classifier, RunControl } from '@covtinet/core';
import { explain as explainTexts, piecesOf } from '@covtinet/insight';
import type { Source, Workplace } from './step.js';
import { withModel } from './with-model.js';

/** The whole of a text in pieces, each with how strongly it speaks for a label. */
export type Explanation = [piece: string, weight: number][];

export interface Question {
  text: string;
  label: string;
}

export function explainAnswers(
  model: Classifier,
  questions: Question[],
  control: RunControl,
): Promise<Explanation[]> {
  return Promise.all(
    questions.map(async ({ text, label }) => {
      const [explanation] = await explainTexts(model, [text], { label, signal: control.signal });
      return piecesOf(text, explanation);
    }),
  );
}

export function explain(
  { model, questions }: { model: Source; questions: Question[] },
  workplace: Workplace,
): Promise<Explanation[]> {
  return withModel(model, workplace, (classifier) =>
    explainAnswers(classifier, questions, workplace.control),
  );
}
