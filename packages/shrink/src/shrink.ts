import { prepareTask } from '@covtinet/classifiers-core';
import { trainModel } from '@covtinet/classifiers-core/node';
import { InputError, parseCall, type AnyExample, type Classifier, type RunControl } from '@covtinet/core';
import { matchLabels } from '@covtinet/task';
import type { z } from 'zod';
import { catalog } from './catalog.js';
import { lessonsFrom, type Teacher } from './lessons.js';
import { shrinkOptions } from './options.js';
import { readCorpus } from './read-corpus.js';

export type ShrinkOptions = z.input<typeof shrinkOptions> & RunControl;

/** The examples that training would keep, under the teacher's spelling of their labels. */
function matched(
  { labels, multiLabel }: Teacher,
  examples: readonly AnyExample[],
  control: RunControl,
): AnyExample[] {
  const task = prepareTask({ examples }, { multiLabel: Boolean(multiLabel), seed: 0 }, control);
  if (task.multiLabel && !multiLabel)
    throw new InputError('bad-data', 'These examples have `labels`, but the model gives one label a text.');
  const clean = task.train.texts.map((text, row) => {
    const own = task.train.targets[row].map((label) => task.labels[label]);
    return multiLabel ? { text, labels: own } : { text, label: own[0] };
  });
  return matchLabels<AnyExample>(clean, labels);
}

/** Distils any model into a linear one of at most `size` MB, from its training examples and any unlabelled `corpus`. */
export async function shrink<Label extends string>(
  teacher: Teacher & Pick<Classifier<Label>, 'labels'>,
  examples: readonly AnyExample[],
  options?: ShrinkOptions,
): Promise<Classifier<Label>> {
  const { settings, control } = parseCall(shrinkOptions, options);
  const { corpus, ...student } = settings;
  const known = matched(teacher, examples, control);
  const lessons = await lessonsFrom(teacher, known, await readCorpus(corpus, student.seed, control), control);
  const job = { ...student, lessons, ...control };
  return trainModel(catalog, known as AnyExample<Label>[], job);
}
