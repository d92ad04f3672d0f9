import type { ExportOptions } from '@covtinet/classify';
import type { Command } from 'commander';
import { addFlags, repeated } from '../flags.js';
import { control, print } from '../terminal.js';

export function register(program: Command): void {
  const command = program
    .command('export')
    .description('write a saved model as one file, or for Python, transformers.js or ONNX Runtime')
    .argument('<model>', 'the folder that train wrote, a bundle, or hf: and a fine-tuned classifier')
    .requiredOption(
      '--format <name>',
      "bundle (one file, for JavaScript anywhere), onnx, or hf (a transformer, for Python's Transformers)",
    )
    .requiredOption('--out <path>', "where to write it: a bundle's file, or a folder")
    .option('--words <file>', "texts whose words join a word network's vocab.json; repeatable", repeated);
  addFlags(command, 'int8', 'force').action(
    async (source: string, { out, ...options }: ExportOptions & { out: string }) => {
      const { exportModel } = await import('@covtinet/classify');
      await exportModel(source, out, { ...options, ...control() });
      await print(`Exported ${source} to ${out}`);
    },
  );
}
