import type { LoadOptions } from '@covtinet/classify';
import type { ReadOptions } from '@covtinet/datasets';
import type { Command } from 'commander';
import { describeScores } from '../describe-scores.js';
import { addFlags } from '../flags.js';
import { control, print, printJson } from '../terminal.js';

type Flags = LoadOptions & ReadOptions & { abstain?: number; json?: boolean };

export function register(program: Command): void {
  const command = program
    .command('evaluate')
    .description('score a saved model on labelled texts')
    .argument('<model>', 'the folder that train wrote, or hf: and a fine-tuned classifier')
    .argument('<data...>', 'CSV, TSV, xlsx or JSON Lines files, or globs');
  addFlags(command, 'abstain', 'columns', 'threads', 'engine', 'int8', 'json').action(
    async (
      folder: string,
      data: string[],
      { backend, device, threads, int8, abstain, json, ...flags }: Flags,
    ) => {
      const [{ evaluate, load }, { readExamples }] = await Promise.all([
        import('@covtinet/classify'),
        import('@covtinet/datasets'),
      ]);
      const model = await load(folder, { backend, device, threads, int8, ...control() });
      const examples = await readExamples(data, {
        ...flags,
        multiLabel: Boolean(model.multiLabel),
        ...control(),
      });
      const scores = await evaluate(model, examples, { abstain, ...control() });
      await (json ? printJson(scores) : print(describeScores(scores)));
    },
  );
}
