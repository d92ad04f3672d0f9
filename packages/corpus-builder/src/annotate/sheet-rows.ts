import { InputError } from '@covtinet/core';
import { readOptionsOf, readAnswers, type Answer, type ReadOptions } from '@covtinet/datasets';
import { createHash } from 'node:crypto';

/** An id that comes from the text alone, and that no spreadsheet takes for a number or a date. */
export function idOf(text: string): string {
  return `t_${createHash('sha256').update(text).digest('hex').slice(0, 14)}`;
}

/** Excel shows a long number as 1.24514E+18, and keeps only its first 15 digits. */
function roundedId(answers: Answer[]): Answer | undefined {
  const long = answers.filter(({ id }) => /^\d{17,}$/.test(id));
  const areCut = long.length > 1 && long.every(({ id }) => /^\d{15}0+$/.test(id));
  return areCut ? long[0] : answers.find(({ id }) => /^\d([.,]\d+)?E\+\d+$/i.test(id));
}

/** An annotator's rows by id. Ids that are missing, repeated or rounded are refused, since rows would be lost. */
export async function readSheet(file: string, options: ReadOptions): Promise<Map<string, Answer>> {
  const answers = await readAnswers(file, readOptionsOf(options));
  const refuse = ({ line }: Answer, problem: string): InputError =>
    new InputError('bad-data', problem, {
      file,
      line,
      remedy: 'Give each row its own id, in a column formatted as text.',
    });
  const rounded = roundedId(answers);
  if (rounded) throw refuse(rounded, `The id ${rounded.id} has been rounded by a spreadsheet.`);
  const sheet = new Map<string, Answer>();
  for (const answer of answers) {
    // pandas writes 7.0 for 7 in a column with a gap.
    const id = answer.id.replace(/^(\d+)\.0$/, '$1');
    if (id === '') throw refuse(answer, 'This row has no id.');
    if (sheet.has(id))
      throw refuse(answer, `The id ${JSON.stringify(id)} is also on line ${sheet.get(id)!.line}.`);
    // Older CSV sheets guard a formula with a bare apostrophe. The id tells that from one of the text's own.
    const text =
      answer.text?.startsWith("'") && idOf(answer.text.slice(1)) === id ? answer.text.slice(1) : answer.text;
    sheet.set(id, { ...answer, id, text });
  }
  return sheet;
}
