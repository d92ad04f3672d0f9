import { InvalidArgumentError, Option, type Command } from 'commander';

/** Parses a flag's value as a number. Its range is the library's to check. */
export function number(value: string): number {
  if (value.trim() === '' || !Number.isFinite(Number(value)))
    throw new InvalidArgumentError('Give a number.');
  return Number(value);
}

/** Collects a flag that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

const FLAGS = {
  columns: () => [
    new Option(
      '--text-column <column>',
      'column with the text, by name or 1-based number; repeatable',
    ).argParser(repeated),
    new Option('--label-column <column>', 'column with the label, by name or 1-based number'),
    new Option('--sheet <sheet>', 'sheet of an xlsx file, by name or 1-based number'),
  ],
  normalize: () => [new Option('--normalize <preset>', 'standard (default), bclean or none')],
  seed: () => [new Option('--seed <n>', 'seed of every random choice').argParser(number)],
  threads: () => [new Option('--threads <n>', 'threads to use (default: one a core)').argParser(number)],
  engine: () => [new Option('--backend <name>', 'onnx'), new Option('--device <name>', 'auto or cpu')],
  json: () => [new Option('--json', 'print the result as JSON')],
  force: () => [new Option('--force', 'replace an earlier output')],
};

/** Adds flags that several commands share. */
export function addFlags(command: Command, ...groups: (keyof typeof FLAGS)[]): Command {
  for (const option of groups.flatMap((group) => FLAGS[group]())) command.addOption(option);
  return command;
}
