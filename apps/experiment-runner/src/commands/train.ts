import type { TrainFilesOptions } from '@covtinet/classify';
import type { Command } from 'commander';
import { describeTraining } from '../describe-scores.js';
import { addFlags, number } from '../flags.js';
import { addModelFlags } from '../model-flags.js';
import { reportOption, reportWriter } from '../model-report.js';
import { control, print, printJson } from '../terminal.js';

type Flags = TrainFilesOptions & { out: string; json?: boolean; report?: string };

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
    .option('--folds <k>', 'cross-validate, then train on all the data', number)
    .option('--predictions <file>', 'write the held-out predictions: with --folds, those of every text')
    .addOption(reportOption());
  addFlags(command, 'columns', 'json').action(
    async (data: string[], { out, json, report, ...options }: Flags) => {
      const { force, test, predictions, threads, backend, device } = options;
      const { load, trainFiles } = await import('@covtinet/classify');
      const others = predictions === undefined ? [out] : [out, predictions];
      const writeReport = report === undefined ? undefined : await reportWriter(report, others, force);
      const keepAnswers = Boolean(writeReport);
      const { testing, ...summary } = await trainFiles(data, out, { ...options, keepAnswers, ...control() });
      await (json ? printJson(summary) : print(describeTraining(summary, out)));
      if (!writeReport) return;
      await using model = await load(out, { threads, backend, device, ...control() });
      const leaks = summary.test?.leaks;
      const notes = leaks
        ? [`${leaks} of the test texts are also training texts, which flatters the scores.`]
        : [];
      await writeReport(model, testing!, { source: out, data: test === undefined ? data : [test], notes });
    },
  );
  addModelFlags(command);
}
