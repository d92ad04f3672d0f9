import {
  commonest,
  counted,
  InputError,
  labelsOf,
  listed,
  note,
  parseOptions,
  Random,
  seedOption,
  tally,
  type AnyExample,
  type Example,
  type RunControl,
} from '@covtinet/core';
import { z } from 'zod';
import { repeatKey } from './repeats.js';

const splitSchema = z.object({ fraction: z.number().gt(0).lt(1), seed: seedOption });
const foldSchema = z.object({ folds: z.int().min(2), seed: seedOption });

export type SplitOptions = z.input<typeof splitSchema>;
export type FoldOptions = z.input<typeof foldSchema>;

export interface Split<Item = Example> {
  kept: Item[];
  heldOut: Item[];
}

/**
 * For each label, in random order, the groups of examples that share a text and always move together. A text
 * with several labels goes with the rarest, and a group whose labels disagree with its commonest.
 */
function groupsByLabel<Labelled extends AnyExample>(
  examples: readonly Labelled[],
  random: Random,
): Labelled[][][] {
  const groups = random.shuffle([...Map.groupBy(examples, ({ text }) => repeatKey(text)).values()]);
  const counts = tally(examples.flatMap(labelsOf));
  const rarest = (example: Labelled): string =>
    labelsOf(example).toSorted((a, b) => counts.get(a)! - counts.get(b)!)[0] ?? '';
  const labelOf = (group: Labelled[]): string =>
    group.length === 1 ? rarest(group[0]) : commonest(group.map(rarest))!;
  return [...Map.groupBy(groups, labelOf).values()];
}

/**
 * Holds out about `fraction` of each label, shuffled, with repeated texts on one side. Every label stays in
 * `kept`, and is in `heldOut` too if it has two distinct texts.
 */
export function splitExamples<Item extends AnyExample>(
  examples: readonly Item[],
  options: SplitOptions,
): Split<Item> {
  const { fraction, seed } = parseOptions(splitSchema, options);
  const random = new Random(seed, 'split');
  const left = tally(examples.flatMap(labelsOf));
  const split: Split<Item> = { kept: [], heldOut: [] };
  const canLeave = (group: Item[]): boolean =>
    [...tally(group.flatMap(labelsOf))].every(([label, count]) => left.get(label)! > count);

  for (const groups of groupsByLabel(examples, random)) {
    const wanted = Math.round(fraction * groups.reduce((sum, group) => sum + group.length, 0));
    const held = new Set<Item[]>();
    let count = 0;
    const hold = (group: Item[]): void => {
      held.add(group);
      count += group.length;
      for (const label of group.flatMap(labelsOf)) left.set(label, left.get(label)! - 1);
    };
    for (const group of groups) if (count + group.length <= wanted && canLeave(group)) hold(group);
    if (count === 0) {
      const [smallest] = groups.filter(canLeave).sort((a, b) => a.length - b.length);
      if (smallest) hold(smallest);
    }
    for (const group of groups) {
      for (const example of group) (held.has(group) ? split.heldOut : split.kept).push(example);
    }
  }
  if (split.heldOut.length === 0) {
    throw new InputError(
      'bad-data',
      'There are too few examples to hold any out: no label has two distinct texts.',
      {
        remedy: 'Add more examples of each label.',
      },
    );
  }
  return { kept: random.shuffle(split.kept), heldOut: random.shuffle(split.heldOut) };
}

/**
 * Stratified cross-validation: each example is held out once, with its repeats. The exception is a text without which
 * a fold could not learn some label, such as a label's only text: that one is in every `kept`.
 */
export function foldExamples<Item extends AnyExample>(
  examples: readonly Item[],
  options: FoldOptions,
): Split<Item>[] {
  const { folds, seed } = parseOptions(foldSchema, options);
  const random = new Random(seed, 'folds');
  const classes = groupsByLabel(examples, random);
  const parts = Array.from({ length: folds }, (): Item[] => []);
  for (const groups of classes) {
    const shares = new Array<number>(folds).fill(0);
    // Large groups go first, each to the fold with the least of this label, then the least in all.
    for (const group of groups.sort((a, b) => b.length - a.length)) {
      let least = 0;
      for (let fold = 1; fold < folds; fold++) {
        if ((shares[fold] - shares[least] || parts[fold].length - parts[least].length) < 0) least = fold;
      }
      shares[least] += group.length;
      for (const example of group) parts[least].push(example);
    }
  }
  const counts = tally(examples.flatMap(labelsOf));
  const splits = parts.map((part, fold) => {
    const isNeeded = neededOf(part, counts);
    const others = parts.filter((_, other) => other !== fold).flat();
    return {
      kept: random.shuffle(others.concat(part.filter(isNeeded))),
      heldOut: random.shuffle(part.filter((example) => !isNeeded(example))),
    };
  });
  if (splits.every(({ heldOut }) => heldOut.length > 0)) return splits;
  const distinct = counted(classes.flat().length, 'distinct text');
  throw new InputError('bad-data', `${folds} folds cannot be made of ${distinct} with these labels.`, {
    remedy: 'Use fewer folds, or more examples.',
  });
}

/** Makes a test of whether an example must stay in training, as the first text of a label that only `part` has. */
function neededOf<Item extends AnyExample>(
  part: Item[],
  counts: Map<string, number>,
): (example: Item) => boolean {
  const confined = [...tally(part.flatMap(labelsOf))].filter(([label, count]) => count === counts.get(label));
  const keys = new Set(
    confined.map(([label]) => repeatKey(part.find((example) => labelsOf(example).includes(label))!.text)),
  );
  return ({ text }) => keys.size > 0 && keys.has(repeatKey(text));
}

/** Says which labels no fold tests, since their scores would otherwise look like failures. */
export function noteUntested(splits: readonly Split<AnyExample>[], control: RunControl): void {
  const tested = new Set(splits.flatMap(({ heldOut }) => heldOut.flatMap(labelsOf)));
  const untested = [...new Set(splits[0].kept.flatMap(labelsOf)).difference(tested)];
  if (untested.length === 0) return;
  note(
    control,
    `Too few texts to test have the label ${listed(untested)}. Every fold learns from them and none is scored on them, so the F1 of 0 means "not measured", and the label counts in macro-F1 only where it is wrongly predicted.`,
  );
}
