import { chooseLabels, indexOfLargest, type MultiLabelRule } from '@covtinet/core';

/** How the student did on unlabelled texts that it had not learnt from. */
export interface Estimate {
  texts: number;
  /** The share of them to which it gives the teacher's labels. */
  agreement: number;
  /** The accuracy that the teacher's probabilities expect of its own answers, and of the student's. */
  before: number;
  after: number;
}

interface Answering {
  /** For each text, the probability of each label. */
  probabilities: number[][];
  multiLabel?: MultiLabelRule;
}

export const answersBy = ({ probabilities, multiLabel }: Answering): number[][] =>
  probabilities.map((row) => (multiLabel ? chooseLabels(row, multiLabel) : [indexOfLargest(row)]));

export function estimateOf(teacher: Answering, student: Answering): Estimate {
  const { length: texts } = teacher.probabilities;
  const expectedOf = (answers: number[][]): number =>
    teacher.probabilities.reduce((total, row, text) => {
      const answer = answers[text];
      const chance = teacher.multiLabel
        ? row.reduce((product, yes, label) => product * (answer.includes(label) ? yes : 1 - yes), 1)
        : row[answer[0]];
      return total + chance / texts;
    }, 0);
  const taught = answersBy(teacher);
  const learnt = answersBy(student);
  const agreeing = taught.filter((answer, text) => answer.join() === learnt[text].join());
  return { texts, agreement: agreeing.length / texts, before: expectedOf(taught), after: expectedOf(learnt) };
}
