import type { TrainFilesOptions } from '@covtinet/classify';
import type { Command } from 'commander';
import { describeTraining } from '../describe-scores.js';
import { addFlags, number, whenChosen } from '../flags.js';
import { control, print, printJson } from '../terminal.js';

type Flags = TrainFilesOptions & { out: string; json?: boolean };

export function register(program: Command): void {
  const command = program
    .command('train')
    .description('train a classifier on labelled texts and save it')
    .argument('<data...>', 'CSV, TSV, xlsx, Parquet or JSON Lines files, or globs')
    .requiredOption('--out <folder>', 'where to save the model')
    .option('--model <name>', 'one of the models below (default: the first)')
    .option('--valid <file>', 'labelled texts that choose the model, the epoch and the calibration')
    .option('--test <file>', 'labelled texts to score the model on')
    .option('--test-fraction <x>', 'share of the data to set aside and score on', number)
    .option('--folds <k>', 'cross-validate, then train on all the data', number);
  addFlags(command, 'columns', 'json').action(async (data: string[], { out, json, ...options }: Flags) => {
    const { trainFiles } = await import('@covtinet/classify');
    const summary = await trainFiles(data, out, { ...options, ...control() });
    await (json ? printJson(summary) : print(describeTraining(summary, out)));
  });
  whenChosen(command, async () => {
    const [{ KINDS }, { addSchemaFlags }] = await Promise.all([
      import('@covtinet/classify/catalog'),
      import('../schema-flags.js'),
    ]);
    addSchemaFlags(command, KINDS);
    command.addHelpText(
      'after',
      `\nModels:\n${KINDS.map(({ name, about }) => `  ${name.padEnd(23)}${about}`).join('\n')}`,
    );
  });
}
