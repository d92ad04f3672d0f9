import type { LoadOptions } from '@covtinet/classify';
import type { ReadOptions } from '@covtinet/datasets';
import type { Command } from 'commander';
import { describeAbstention, describeScores } from '../describe-scores.js';
import { addFlags } from '../flags.js';
import { reportOption, reportWriter } from '../model-report.js';
import { control, print, printJson } from '../terminal.js';

type Flags = LoadOptions &
  ReadOptions & { abstain?: number; json?: boolean; report?: string; force?: boolean };

export function register(program: Command): void {
  const command = program
    .command('evaluate')
    .description('score a saved model on labelled texts')
    .argument('<model>', 'the folder that train wrote, or hf: and a fine-tuned classifier')
    .argument('<data...>', 'CSV, TSV, xlsx or JSON Lines files, or globs')
    .addOption(reportOption());
  addFlags(command, 'abstain', 'columns', 'threads', 'engine', 'int8', 'json', 'force').action(
    async (
      folder: string,
      data: string[],
      { backend, device, threads, int8, abstain, json, report, force, ...flags }: Flags,
    ) => {
      if (force && report === undefined) command.error("error: option '--force' needs '--report'");
      const [{ examine, load }, { readExamples }] = await Promise.all([
        import('@covtinet/classify'),
        import('@covtinet/datasets'),
      ]);
      const writeReport = report === undefined ? undefined : await reportWriter(report, [folder], force);
      const model = await load(folder, { backend, device, threads, int8, ...control() });
      const examples = await readExamples(data, {
        ...flags,
        multiLabel: Boolean(model.multiLabel),
        ...control(),
      });
      const { scores, answered } = await examine(model, examples, { abstain, ...control() });
      await (json ? printJson(scores) : print(describeScores(scores)));
      const notes = scores.abstention && [
        `${describeAbstention(scores.abstention)}. The scores are as if none were declined.`,
      ];
      await writeReport?.(model, { by: 'itself', parts: [answered] }, { source: folder, data, notes });
    },
  );
}
