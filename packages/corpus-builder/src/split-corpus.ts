import { tokenize } from '@covtinet/bengali-normalizer';
import { InputError, labelsOf, parseOptions, Random, seedOption, type AnyExample } from '@covtinet/core';
import { checkExportOutput, writeExport } from '@covtinet/core/node';
import {
  controlShape,
  readOptionsOf,
  readLabelled,
  readOptions,
  splitExamples,
  unifyLabels,
  writeRows,
} from '@covtinet/datasets';
import { z } from 'zod';
import { similarityOption } from './clean/clean.js';
import { DuplicateFinder } from './clean/duplicates.js';

const share = z.number().min(0).lt(1);
const schema = z
  .strictObject({
    ...readOptions.shape,
    ...controlShape,
    validFraction: share.default(0.1),
    testFraction: share.default(0.2),
    /** First drop texts at random until every class is as small as the smallest. */
    balance: z.boolean().default(false),
    similarity: similarityOption,
    format: z.enum(['jsonl', 'csv', 'tsv', 'xlsx']).default('jsonl'),
    seed: seedOption,
    force: z.boolean().default(false),
  })
  .refine(
    ({ validFraction, testFraction }) => validFraction + testFraction < 1,
    'the two fractions leave nothing to train on',
  );

export type SplitCorpusOptions = z.input<typeof schema>;
export type SplitSummary = Record<'train' | 'valid' | 'test' | 'dropped', number>;

function balanced<Item extends AnyExample>(examples: Item[], seed: number): Item[] {
  if (examples.some((example) => 'labels' in example))
    throw new InputError('bad-option', 'Only data with one label a text can be balanced.');
  const classes = Map.groupBy(
    new Random(seed, 'balance').shuffle([...examples]),
    (item) => labelsOf(item)[0],
  );
  const smallest = Math.min(...[...classes.values()].map(({ length }) => length));
  return [...classes.values()].flatMap((members) => members.slice(0, smallest));
}

/** Writes stratified `train`, `valid` and `test` files into `folder`. Duplicates and near-duplicates stay on one side. */
export async function splitCorpus(
  paths: string | readonly string[],
  folder: string,
  options: SplitCorpusOptions = {},
): Promise<SplitSummary> {
  const { validFraction, testFraction, balance, similarity, format, seed, force } = parseOptions(
    schema,
    options,
  );
  await checkExportOutput(folder, { force });
  const read = await readLabelled(paths, readOptionsOf(options), { keepCells: true });
  const { examples } = unifyLabels(
    read.examples.map((example, index) => ({ ...example, cells: read.cells[index] })),
  );
  const chosen = balance ? balanced(examples, seed) : examples;

  // A split keeps equal texts together, so each text stands in as the first one that it repeats.
  const [duplicates, originals] = [new DuplicateFinder(similarity), [] as string[]];
  let rest = chosen.map((example) => {
    const match = duplicates.match(tokenize(example.text));
    if (!match) originals.push(example.text);
    return { ...example, text: match ? originals[match.original] : example.text };
  });
  const takeOut = (fraction: number): typeof rest => {
    if (fraction === 0) return [];
    const { kept, heldOut } = splitExamples(rest, { fraction, seed });
    rest = kept;
    return heldOut;
  };
  const [test, valid] = [takeOut(testFraction), takeOut(validFraction / (1 - testFraction))];
  const files = Object.entries({ train: rest, valid, test })
    .filter(([, part]) => part.length > 0)
    .map(([name, part]) => [
      `${name}.${format}`,
      (path: string) => writeRows(path, [new Random(seed, name).shuffle(part).map(({ cells }) => cells)]),
    ]);
  await writeExport(folder, Object.fromEntries(files), { force });
  return { train: rest.length, valid: valid.length, test: test.length, dropped: read.rows - chosen.length };
}
