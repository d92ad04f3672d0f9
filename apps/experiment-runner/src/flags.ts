import { BACKENDS, DEVICES, PRESETS } from '@covtinet/core/choices';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { readFileSync } from 'node:fs';

/** Parses a flag's value as a number. Its range is the library's to check. */
export function number(value: string): number {
  if (value.trim() === '' || !Number.isFinite(Number(value)))
    throw new InvalidArgumentError('Give a number.');
  return Number(value);
}

export const numbers = (value: string): number[] => value.split(',').map(number);

export const names = (value: string): string[] =>
  value === 'none' ? [] : value.split(',').map((name) => name.trim());

/** Reads the JSON file that a flag names. */
export function jsonFile(path: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

/** Collects a flag that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** "a, b or c" */
export const oneOf = (choices: readonly string[]): string =>
  `${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}`;

const FLAGS = {
  columns: () => [
    new Option(
      '--text-column <column>',
      'column with the text, by name or 1-based number; repeatable',
    ).argParser(repeated),
    new Option(
      '--label-column <column>',
      'column with the label, by name or 1-based number; repeat it for 0/1 columns',
    ).argParser(repeated),
    new Option('--sheet <sheet>', 'sheet of an xlsx file, by name or 1-based number'),
    new Option('--split <name>', 'the part to read of a file or folder with train, valid and test parts'),
    new Option('--encoding <name>', 'of files that are not UTF-8, such as windows-1256 (default: a guess)'),
  ],
  normalize: () => [
    new Option('--normalize <preset>', `${oneOf(PRESETS)} (default: standard, or none for a transformer)`),
  ],
  multiLabel: () => [
    new Option('--multi-label', 'a text may have any number of labels: a field such as a;b, or 0/1 columns'),
  ],
  similarity: () => [
    new Option(
      '--similarity <x>',
      'the least overlap of near-duplicates (default: 0.8); 1 is exact',
    ).argParser(number),
  ],
  int8: () => [new Option('--int8', 'use 8-bit weights: faster, and slightly less exact')],
  abstain: () => [
    new Option(
      '--abstain <rate>',
      'decline unfamiliar texts: about this share of texts like the training ones',
    ).argParser(number),
  ],
  seed: () => [new Option('--seed <n>', 'seed of every random choice').argParser(number)],
  threads: () => [new Option('--threads <n>', 'threads to use (default: one a core)').argParser(number)],
  engine: () => [
    new Option('--backend <name>', `${oneOf(BACKENDS)} (default: ${BACKENDS[0]})`),
    new Option('--device <name>', `${oneOf(DEVICES)} (default: ${DEVICES[0]})`),
  ],
  json: () => [new Option('--json', 'print the result as JSON')],
  force: () => [new Option('--force', 'replace an earlier output')],
};

/** Adds flags that several commands share. */
export function addFlags(command: Command, ...groups: (keyof typeof FLAGS)[]): Command {
  for (const option of groups.flatMap((group) => FLAGS[group]())) command.addOption(option);
  return command;
}

const lateFlags = new Map<string, () => Promise<void>>();

/** Flags that come from schemas take a while to load, so `add` runs only if this command is run or explained. */
export function whenChosen(command: Command, add: () => Promise<void>): void {
  lateFlags.set(command.name(), add);
}

/** Call this with the program's arguments before they are parsed. */
export async function completeFlags([first, second]: string[]): Promise<void> {
  await lateFlags.get(first === 'help' ? second : first)?.();
}

/** Libraries name their options in backticks. This gives a function that puts a command's flags in their place. */
export function flagNamer({ options }: Command): (message: string) => string {
  const flags = new Map(
    options.filter(({ negate }) => !negate).map((option) => [option.attributeName(), option.long!]),
  );
  return (message) =>
    message.replace(/`(\w+)(?:\.\d+)?`/g, (quoted, name: string) => flags.get(name) ?? quoted);
}
