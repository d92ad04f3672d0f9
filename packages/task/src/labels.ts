import {
  commonest,
  counted,
  InputError,
  labelsOf,
  listed,
  tally,
  type AnyExample,
  type MultiLabelExample,
} from '@covtinet/core';
import { hashPieces, splitLabelFields } from './label-fields.js';
import { spellingKey } from './spelling-key.js';

/** Each distinct spelling with its key, after checking that every example has a text and a label. */
function keysOf(examples: readonly AnyExample[]): Map<string, string> {
  const keys = new Map<string, string>();
  examples.forEach((example, index) => {
    const isLabel = (label: unknown): boolean => typeof label === 'string' && label.trim() !== '';
    if (typeof example?.text !== 'string' || !labelsOf(example).every?.(isLabel)) {
      throw new InputError('bad-data', `Example ${index + 1} needs a text and a label, both as strings.`);
    }
    for (const label of labelsOf(example)) if (!keys.has(label)) keys.set(label, spellingKey(label));
  });
  return keys;
}

/**
 * `a;b`, `a|b` and `["a", "b"]` always hold several labels. A comma, slash, plus or # may belong to a name
 * ("science/technology"), so it counts only if the parts are also labels by themselves or of other fields.
 */
function refuseMultiple(spellings: Map<string, string>, known: Iterable<string> = []): void {
  const keys = new Set([...spellings.values(), ...known]);
  const partsOf = (key: string, separator: RegExp): string[] =>
    key
      .split(separator)
      .map((part) => part.trim())
      .filter(Boolean);
  const commaParts = tally([...keys].flatMap((key) => partsOf(key, /,/)));
  for (const [label, key] of spellings) {
    const commas = partsOf(key, /,/);
    const several =
      partsOf(key, /[;|]/).length > 1 ||
      /^(\[.*,.*\]|[({]['"].*,.*[)}])$/.test(key) ||
      (commas.length > 1 && !/^[\d,-]+$/.test(key) && commas.some((part) => keys.has(part))) ||
      (commas.length > 1 && commas.every((part) => commaParts.get(part)! > 1)) ||
      [partsOf(key, /[/+&\n]/), hashPieces(key)].some(
        (parts) => parts.length > 1 && parts.every((part) => keys.has(part)),
      );
    if (!several) continue;
    throw new InputError('bad-data', `The label ${listed([label])} holds several labels in one field.`, {
      remedy:
        'Set `multiLabel` if a text may have several. If this is one name, write it without the separator.',
    });
  }
}

const hasSeveral = (example: AnyExample): example is MultiLabelExample => 'labels' in example;

function respell<Item extends AnyExample>(
  examples: readonly Item[],
  spelling: (label: string) => string,
): Item[] {
  return examples.map((example) => {
    const labels = [...new Set(labelsOf(example).map(spelling))];
    if (hasSeveral(example)) return { ...example, labels };
    return labels[0] === labelsOf(example)[0] ? example : { ...example, label: labels[0] };
  });
}

/** Examples with one `label` have it split, as a field such as `a;b`. */
export function asMultiLabel(examples: readonly AnyExample[]): MultiLabelExample[] {
  const lists = splitLabelFields(examples.map((example) => (hasSeveral(example) ? '' : example.label)));
  return examples.map((example, index) =>
    hasSeveral(example) ? example : { text: example.text, id: example.id, labels: lists[index] },
  );
}

/** Makes a function that gives each of these labels the commonest spelling of those that mean the same. */
export function labelSpellings(labels: readonly string[]): (label: string) => string {
  const keys = new Map([...new Set(labels)].map((label) => [label, spellingKey(label)]));
  const uses = new Map([...keys.values()].map((key) => [key, [] as string[]]));
  for (const label of labels) uses.get(keys.get(label)!)!.push(label.trim());
  const spellings = new Map([...uses].map(([key, found]) => [key, commonest(found)!]));
  return (label) => spellings.get(keys.get(label)!)!;
}

/** Gives labels that differ only in case, spacing or Unicode form their commonest spelling. */
export function unifyLabels<Item extends AnyExample>(
  examples: readonly Item[],
): { examples: Item[]; labels: string[] } {
  const keys = keysOf(examples);
  if (!examples.some(hasSeveral)) refuseMultiple(keys);
  const spell = labelSpellings(examples.flatMap(labelsOf));
  const labels = [...new Set([...keys.keys()].map(spell))].sort();
  if (labels.length === 0) throw new InputError('bad-data', 'There are no examples.');
  if (labels.length === 1) {
    throw new InputError(
      'bad-data',
      `There is only one class: every example has the label ${listed(labels)}.`,
      {
        remedy: 'Add examples of another label, or choose another column with `labelColumn`.',
      },
    );
  }
  const spelt = respell(examples, spell);
  if (spelt.every((example) => labelsOf(example).length === labels.length)) {
    throw new InputError(
      'bad-data',
      `Every example has all the labels ${listed(labels)}, so there is nothing to learn.`,
      {
        remedy: 'Choose the column of classes with `labelColumn`.',
      },
    );
  }
  if (labels.length > Math.max(20, examples.length / 2)) {
    const problem = `${counted(examples.length, 'example')} have ${counted(labels.length, 'different label')}`;
    throw new InputError('bad-data', `${problem}, such as ${listed(labels.slice(0, 3))}.`, {
      remedy: 'Choose the column of classes with `labelColumn`.',
    });
  }
  return { examples: spelt, labels };
}

/** Spells the examples' labels as a model's `labels` are, and refuses any that it does not have. */
export function matchLabels<Item extends AnyExample>(
  examples: readonly Item[],
  labels: readonly string[],
): Item[] {
  const keys = keysOf(examples);
  const spellings = new Map(labels.map((label) => [spellingKey(label), label]));
  const unseen = new Map([...keys].filter(([, key]) => !spellings.has(key)));
  if (unseen.size === 0) return respell(examples, (label) => spellings.get(keys.get(label)!)!);
  if (!examples.some(hasSeveral)) refuseMultiple(unseen, spellings.keys());
  const count = counted(
    examples.filter((example) => labelsOf(example).some((label) => unseen.has(label))).length,
    'example',
  );
  throw new InputError(
    'bad-data',
    `A label was not seen in training: ${listed([...unseen.keys()])} (${count}).`,
    {
      remedy: `Use only the labels ${listed(labels)}, or train with the new one.`,
    },
  );
}
