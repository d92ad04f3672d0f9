import { tokenize } from '@covtinet/bengali-normalizer';
import { labelKey, labelsOf, Random, tally, type AnyExample } from '@covtinet/core';
import { corpusStatistics, type CorpusStatistics } from '@covtinet/corpus-builder';
import {
  countLeaks,
  foldExamples,
  matchLabels,
  readExamples,
  splitExamples,
  unifyLabels,
  writeRows,
} from '@covtinet/datasets';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Study } from '../study/schema.js';
import { pathsOf, readJson, type Source, type Workplace } from './step.js';

export type Fold = Record<'train' | 'valid' | 'test', AnyExample[]>;
type Inputs = Omit<Study['data'], keyof Fold> & Partial<Record<keyof Fold, Source[]>>;

export interface DataSummary {
  labels: string[];
  /** The sizes of each fold's parts, and how many of its test texts are training texts too. */
  folds: Record<keyof Fold | 'leaks', number>[];
  /** Of the first fold's training texts. */
  statistics: CorpusStatistics;
  /** Label → the words that mark it most, with the number of its texts that hold each. */
  markers: Record<string, [string, number][]>;
}

const MARKERS = 40;

export const readFold = (data: Source, fold: number): Promise<Fold> => readJson(data, `fold-${fold}.json`);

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

export async function splitData(inputs: Inputs, { folder, control }: Workplace): Promise<DataSummary> {
  const { textColumn, labelColumn, sheet, multiLabel, seed, limit } = inputs;
  const names = new Map(Object.entries(inputs.relabel).map(([label, name]) => [labelKey(label), name]));
  const read = async (sources: Source[]): Promise<AnyExample[]> =>
    (
      await readExamples(pathsOf(sources), { textColumn, labelColumn, sheet, multiLabel, ...control })
    ).flatMap((example): AnyExample[] => {
      const labels = labelsOf(example).flatMap((label) =>
        names.has(labelKey(label)) ? (names.get(labelKey(label)) ?? []) : label,
      );
      return multiLabel
        ? [{ text: example.text, labels }]
        : labels.map((label) => ({ text: example.text, label }));
    });
  const { examples, labels } = unifyLabels(await read(inputs.train!));
  const [valid, test] = await Promise.all(
    [inputs.valid, inputs.test].map(async (sources) => sources && matchLabels(await read(sources), labels)),
  );
  const splits = inputs.folds
    ? foldExamples(examples, { folds: inputs.folds, seed })
    : [
        test
          ? { kept: examples, heldOut: test }
          : splitExamples(examples, { fraction: inputs.testFraction, seed }),
      ];
  const cut = (some: AnyExample[], most = Infinity): AnyExample[] =>
    some.length > most ? new Random(seed, 'limit').shuffle([...some]).slice(0, most) : some;
  const folds = splits.map(({ kept, heldOut }): Fold => {
    const inner = valid
      ? { kept, heldOut: valid }
      : splitExamples(kept, { fraction: inputs.validFraction, seed });
    return {
      train: cut(inner.kept, limit.train),
      valid: cut(inner.heldOut, limit.valid),
      test: cut(heldOut, limit.test),
    };
  });
  for (const [index, fold] of folds.entries())
    await writeFile(join(folder, `fold-${index}.json`), JSON.stringify(fold));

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
    statistics: await corpusStatistics(table, { multiLabel }),
    markers: markersOf(folds[0].train, labels),
  };
}
