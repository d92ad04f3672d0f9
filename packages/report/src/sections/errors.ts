import type { ErrorCase } from '@covtinet/experiments';
import { percent, sentences, table, text, type Block, type Section } from '../document.js';

interface Setting {
  /** Whose errors these are, and among which texts. */
  about: string;
  hasFolds: boolean;
  /** What an answer's `confidence` is, if it can be shown. */
  confidence?: string;
}

const named = (labels: string[]): string => labels.join('; ') || 'no label';

function errorBlock(error: ErrorCase, index: number, { hasFolds, confidence }: Setting): Block {
  const { expected, label, run, answers } = error;
  const sureness = (answer: ErrorCase['answers'][number]): string =>
    confidence ? ` (${confidence} ${percent(answer.confidence)}%)` : '';
  const [own] = answers;
  const fault =
    label === undefined
      ? `${named(expected)}, taken for ${named(own.labels)}`
      : `${expected.includes(label) ? 'Missed' : 'Wrongly gave'} ${label}`;
  const marked = answers.flatMap((answer): Block[] =>
    answer.explanation
      ? [
          {
            type: 'marked',
            title: `${answer.model}: ${label ?? named(answer.labels)}${sureness(answer)}`,
            pieces: answer.explanation,
          },
        ]
      : [],
  );
  const everyAnswer = table(
    { title: `Answers to error ${index + 1}`, about: `The right answer is ${named(expected)}.` },
    [
      'model',
      'answer',
      ...(confidence ? [`${confidence}${label === undefined ? '' : ` of ${label}`}, %`] : []),
    ],
    answers.map((answer) => [
      answer.model,
      named(answer.labels),
      ...(confidence ? [percent(answer.confidence)] : []),
    ]),
  );
  return {
    type: 'folded',
    open: index === 0,
    title: `${index + 1}. ${fault}${sureness(own)}${hasFolds && run ? `, in fold ${run.fold + 1}` : ''}`,
    blocks: [
      ...(marked.length > 0 ? marked : [text(error.text)]),
      ...(answers.length > 1 || label !== undefined ? [everyAnswer] : []),
    ],
  };
}

export function errors(cases: ErrorCase[], setting: Setting): Section {
  const isExplained = cases.some(({ answers }) => answers.some(({ explanation }) => explanation));
  const lead = sentences(
    setting.about,
    isExplained && 'An orange word speaks for the label above its text, and a blue one against it.',
  );
  const blocks = cases.map((error, index) => errorBlock(error, index, setting));
  return { title: 'Errors', blocks: blocks.length > 0 ? [text(lead), ...blocks] : [] };
}
