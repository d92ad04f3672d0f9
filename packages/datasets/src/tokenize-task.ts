import { BIJOY_REMARK, readWords, type WordReading } from '@covtinet/task/presets';
import { InputError, note, type RunControl } from '@covtinet/core';
import type { Task } from './task.js';

type TaskWords = Record<'train' | 'valid', string[][]>;

/** The words of a task's texts. It is an error if most texts have none. */
export function tokenizeTask(task: Task, settings: WordReading, control: RunControl): TaskWords {
  const tokenized = (texts: string[], name: string): string[][] => {
    const { words, remarks } = readWords(texts, settings);
    for (const [remark, { length }] of Object.entries(remarks))
      note(control, `${length} of ${texts.length} ${name} texts ${remark}`);
    if (2 * words.filter((text) => text.length === 0).length <= texts.length) return words;
    throw new InputError(
      'bad-data',
      `Most ${name} texts have no words under the "${settings.normalize}" preset.`,
      {
        remedy: remarks[BIJOY_REMARK]
          ? 'Convert them from Bijoy to Unicode.'
          : 'Check the text column and --normalize.',
      },
    );
  };
  return { train: tokenized(task.train.texts, 'training'), valid: tokenized(task.valid.texts, 'validation') };
}
