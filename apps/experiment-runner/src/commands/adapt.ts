import type { AdaptOptions } from '@covtinet/transformer-finetune';
import type { Command } from 'commander';
import { addFlags, whenChosen } from '../flags.js';
import { control, print, printJson } from '../terminal.js';

type Flags = AdaptOptions & { out: string; json?: boolean };

export function register(program: Command): void {
  const command = program
    .command('adapt')
    .description('train a transformer on unlabelled text, as a masked language model')
    .argument('<corpus...>', 'plain text, one document a line, or tables')
    .requiredOption('--out <folder>', 'where to save the checkpoint');
  addFlags(command, 'json').action(async (corpus: string[], { out, json, ...options }: Flags) => {
    const { adaptTransformer } = await import('@covtinet/transformer-finetune');
    const result = await adaptTransformer(corpus, out, { ...options, ...control() });
    await (json
      ? printJson(result)
      : print(`Trained on ${result.texts} texts. Fine-tune it with --model hf:${out}`));
  });
  whenChosen(command, async () => {
    const [{ adaptOptions }, { addSchemaFlags }] = await Promise.all([
      import('@covtinet/transformer-finetune/options'),
      import('../schema-flags.js'),
    ]);
    addSchemaFlags(command, [{ name: 'adapt', options: adaptOptions }]);
  });
}
