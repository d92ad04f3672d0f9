import { tokenize } from '@covtinet/bengali-normalizer';
import { InputError, labelKey, labelsOf, listed, Random, tally, type AnyExample } from '@covtinet/core';
import { corpusStatistics, type CorpusStatistics } from '@covtinet/corpus-builder';
import { readExamples, writeRows } from '@covtinet/datasets';
import { countLeaks, foldExamples, matchLabels, splitExamples, unifyLabels } from '@covtinet/task';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Study } from '../study/schema.js';
import { foldFile, type Fold } from './fold.js';
import { pathsOf, type Source, type Workplace } from './step.js';

type Inputs = Omit<Study['data'], keyof Fold> & Partial<Record<keyof Fold, Source[]>>;

export interface DataSummary {
  labels: string[];
  /** The sizes of each fold's parts, and how many of its test texts are training texts too. */
  folds: Record<keyof Fold | 'leaks', number>[];
  /** How many texts a model may learn from once the choice is made. Absent from older results, as is the next. */
  finalTrain?: number;
  /** The labels that no validation text has, and those that no test text has. */
  unscored?: Record<'valid' | 'test', string[]>;
  /** Of the first fold's training texts. */
  statistics: CorpusStatistics;
  /** Label → the words that mark it most, with the number of its texts that hold each. */
  markers: Record<string, [string, number][]>;
}

const MARKERS = 40;

/** Words are ranked by count × log(their share in the label / their share in all). */
function markersOf(examples: AnyExample[], labels: string[]): DataSummary['markers'] {
  const holders = (some: AnyExample[]): Map<string, number> =>
    tally(some.flatMap(({ text }) => [...new Set(tokenize(text))]));
  const all = holders(examples);
  return Object.fromEntries(
    labels.map((label) => {
      const own = examples.filter((example) => labelsOf(example).includes(label));
      const weight = ([word, count]: [string, number]): number =>
        count * Math.log((count * examples.length) / own.length / all.get(word)!);
      const marking = [...holders(own)].filter((entry) => /\p{L}/u.test(entry[0]) && weight(entry) > 0);
      return [label, marking.sort((a, b) => weight(b) - weight(a)).slice(0, MARKERS)];
    }),
  );
}

/** Each part that has files, with its labels renamed. */
async function readParts(inputs: Inputs, { control }: Workplace): Promise<Partial<Fold>> {
  const { textColumn, labelColumn, sheet, encoding, multiLabel, relabel } = inputs;
  const reading = { textColumn, labelColumn, sheet, encoding, multiLabel, ...control };
  const names = new Map(Object.entries(relabel).map(([label, name]) => [labelKey(label), name]));
  const found = new Set<string>();
  const renamed = (example: AnyExample): AnyExample[] => {
    const { text, id } = example;
    const labels = labelsOf(example).flatMap((label) => {
      found.add(label);
      return names.has(labelKey(label)) ? (names.get(labelKey(label)) ?? []) : label;
    });
    return multiLabel ? [{ text, labels, id }] : labels.map((label) => ({ text, label, id }));
  };
  const parts: Partial<Fold> = {};
  for (const part of ['train', 'valid', 'test'] as const) {
    const split = inputs.split && (part === 'train' ? inputs.split : part);
    if (inputs[part])
      parts[part] = (await readExamples(pathsOf(inputs[part]), { ...reading, split })).flatMap(renamed);
  }
  const keys = new Set([...found].map(labelKey));
  const unknown = Object.keys(relabel).filter((label) => !keys.has(labelKey(label)));
  if (unknown.length === 0) return parts;
  throw new InputError(
    'bad-option',
    `\`relabel\` names ${listed(unknown)}, which no text has as its label.`,
    {
      remedy: `The labels are ${listed([...found].sort())}.`,
    },
  );
}

/** A random choice of `most` examples, in which each of `labels` stays if there is room. */
function cut(examples: AnyExample[], seed: number, most = Infinity, labels: string[] = []): AnyExample[] {
  if (examples.length <= most) return examples;
  const shuffled = new Random(seed, 'limit').shuffle([...examples]);
  const firsts = labels.flatMap((label) => shuffled.find((one) => labelsOf(one).includes(label)) ?? []);
  const chosen = new Set(new Set([...firsts, ...shuffled]).values().take(most));
  return shuffled.filter((example) => chosen.has(example));
}

export async function splitData(inputs: Inputs, workplace: Workplace): Promise<DataSummary> {
  const { folder } = workplace;
  const { multiLabel, seed, limit } = inputs;
  const given = await readParts(inputs, workplace);
  const { examples, labels } = unifyLabels(given.train!);
  const valid = given.valid && matchLabels(given.valid, labels);
  const test = given.test && matchLabels(given.test, labels);
  const splits = inputs.folds
    ? foldExamples(examples, { folds: inputs.folds, seed })
    : [
        test
          ? { kept: examples, heldOut: test }
          : splitExamples(examples, { fraction: inputs.testFraction, seed }),
      ];
  const limited = (fold: Fold): Fold => ({
    train: cut(fold.train, seed, limit.train, labels),
    valid: cut(fold.valid, seed, limit.valid),
    test: cut(fold.test, seed, limit.test),
  });
  const folds = splits.map(({ kept, heldOut }) => {
    const inner = valid
      ? { kept, heldOut: valid }
      : splitExamples(kept, { fraction: inputs.validFraction, seed });
    return limited({ train: inner.kept, valid: inner.heldOut, test: heldOut });
  });
  const whole = inputs.folds ? { kept: examples, heldOut: [] } : splits[0];
  const final = limited({ train: whole.kept, valid: valid ?? [], test: whole.heldOut });
  for (const [name, fold] of [...folds.entries(), ['final', final] as const])
    await writeFile(join(folder, foldFile(name)), JSON.stringify(fold));
  const absentFrom = (part: keyof Fold): string[] => {
    const present = new Set(folds.flatMap((fold) => fold[part].flatMap(labelsOf)));
    return labels.filter((label) => !present.has(label));
  };

  const table = join(folder, 'train.jsonl');
  await writeRows(table, [
    folds[0].train.map((example) => ({ text: example.text, label: labelsOf(example).join(';') })),
  ]);
  return {
    labels,
    folds: folds.map(({ train, valid, test }) => ({
      train: train.length,
      valid: valid.length,
      test: test.length,
      leaks: countLeaks(train, test),
    })),
    finalTrain: final.train.length,
    unscored: { valid: absentFrom('valid'), test: absentFrom('test') },
    statistics: await corpusStatistics(table, { multiLabel }),
    markers: markersOf(folds[0].train, labels),
  };
}
