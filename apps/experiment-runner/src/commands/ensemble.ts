import type { CombineOptions } from '@covtinet/classify';
import type { Command } from 'commander';
import { addFlags, numbers } from '../flags.js';
import { control, print, printJson } from '../terminal.js';

export function register(program: Command): void {
  const command = program
    .command('ensemble')
    .description('save a vote of several models as one')
    .argument('<models...>', 'folders that train wrote, or fine-tuned hf: classifiers, with the same labels')
    .requiredOption('--out <folder>', 'where to save the ensemble')
    .option('--rule <name>', 'majority (default), average, product, min or max')
    .option('--weights <list>', 'one for each model, such as 2,1,1', numbers);
  addFlags(command, 'json', 'force').action(
    async (
      folders: string[],
      { out, json, ...options }: CombineOptions & { out: string; json?: boolean },
    ) => {
      const { combineModels } = await import('@covtinet/classify');
      const summary = await combineModels(folders, out, { ...options, ...control() });
      await (json ? printJson(summary) : print(`Saved a vote of ${folders.length} models to ${out}`));
    },
  );
}
