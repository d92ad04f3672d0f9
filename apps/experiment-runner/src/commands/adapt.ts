import type { AdaptOptions } from '@covtinet/transformer-finetune';
import type { Command } from 'commander';
import { addFlags, number } from '../flags.js';
import { control, print, printJson } from '../terminal.js';

type Flags = AdaptOptions & { out: string; json?: boolean };

export function register(program: Command): void {
  const command = program
    .command('adapt')
    .description('train a transformer on unlabelled text, as a masked language model')
    .argument('<corpus...>', 'plain text, one document a line, or tables')
    .requiredOption('--model <name>', 'hf:<hub id or folder>')
    .requiredOption('--out <folder>', 'where to save the checkpoint')
    .option('--resume', 'continue an interrupted run')
    .option('--max-length <n>', 'tokens of a text that are read', number);
  addFlags(command, 'fit', 'memory', 'normalize', 'seed', 'threads', 'engine', 'json', 'force').action(
    async (corpus: string[], { out, json, ...options }: Flags) => {
      const { adaptTransformer } = await import('@covtinet/transformer-finetune');
      const result = await adaptTransformer(corpus, out, { ...options, ...control() });
      await (json
        ? printJson(result)
        : print(`Trained on ${result.texts} texts. Fine-tune it with --model hf:${out}`));
    },
  );
}
