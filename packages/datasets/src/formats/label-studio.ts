// Label Studio's JSON export: each task has its `data`, and `annotations` whose results name the question they answer.
import { commonest } from '@covtinet/core';
import { z } from 'zod';

const result = z.object({
  from_name: z.string().optional(),
  type: z.string().optional(),
  value: z.record(z.string(), z.unknown()).optional(),
});
const annotations = z.array(
  z.object({
    result: z.array(result),
    was_cancelled: z.boolean().nullish(),
    ground_truth: z.boolean().nullish(),
  }),
);
const task = z.object({
  id: z.unknown().optional(),
  data: z.record(z.string(), z.unknown()),
  annotations: annotations.optional(),
  completions: annotations.optional(),
});
type Result = z.output<typeof result>;

/** A task that is yet to be imported has nothing but its data. */
export function isTask(record: Record<string, unknown>): boolean {
  if (typeof record.data !== 'object' || Array.isArray(record.data)) return false;
  const isMarked = ['annotations', 'completions', 'predictions'].some((key) => Array.isArray(record[key]));
  const isBare = Object.keys(record).every((key) => key === 'id' || key === 'data');
  return (isMarked || isBare) && task.safeParse(record).success;
}

/** One annotator's answer to one question, as a cell. Anything but classes stays as it is, and is refused as a label. */
function toAnswer(results: Result[]): string {
  const values = results.map(({ value = {} }) => value);
  const [{ choices, taxonomy, rating }] = values;
  if (values.length > 1 || 'start' in values[0]) return JSON.stringify(values);
  if (Array.isArray(choices)) return JSON.stringify(choices.toSorted());
  return JSON.stringify(taxonomy ? { taxonomy } : (rating ?? values));
}

/**
 * A task's data, and a field for each question. The answer is that of the annotation marked as ground truth, or else
 * of over half the annotators. Predictions are never labels.
 */
export function flattenTask(record: Record<string, unknown>): {
  fields: Record<string, unknown>;
  questions: string[];
  isDisputed: boolean;
} {
  const { id, data, completions = [], annotations = completions } = task.parse(record);
  const done = annotations.filter(({ was_cancelled }) => !was_cancelled);
  const trusted = done.some(({ ground_truth }) => ground_truth)
    ? done.filter(({ ground_truth }) => ground_truth)
    : done;
  const answers = trusted.flatMap(({ result }) => {
    const asked = result.filter(({ from_name, type }) => from_name !== undefined && type !== 'textarea');
    return [...Map.groupBy(asked, ({ from_name }) => from_name!)].map(([question, own]) => ({
      question,
      cell: toAnswer(own),
    }));
  });
  const settled = [...Map.groupBy(answers, ({ question }) => question)].map(([question, given]) => {
    const cells = given.map(({ cell }) => cell);
    const leader = commonest(cells);
    const hasMajority = 2 * cells.filter((cell) => cell === leader).length > cells.length;
    // The data may have a field of the question's name, such as the label that was to be checked.
    return [Object.hasOwn(data, question) ? `${question} (annotated)` : question, hasMajority ? leader! : ''];
  });
  return {
    fields: { ...(id !== undefined && { id }), ...data, ...Object.fromEntries(settled) },
    questions: settled.map(([question]) => question),
    isDisputed: settled.some(([, cell]) => cell === ''),
  };
}
