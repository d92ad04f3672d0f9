import type { ExportOptions } from '@covtinet/classify';
import type { Command } from 'commander';
import { addFlags, repeated } from '../flags.js';
import { control, print } from '../terminal.js';

export function register(program: Command): void {
  const command = program
    .command('export')
    .description('write a saved model for Python, transformers.js or ONNX Runtime')
    .argument('<model>', 'the folder that train wrote')
    .requiredOption('--format <name>', "hf (a transformer, for Python's Transformers) or onnx")
    .requiredOption('--out <folder>', 'where to write it')
    .option(
      '--words <file>',
      "texts whose words join a word-vector model's vocabulary; repeatable",
      repeated,
    );
  addFlags(command, 'int8', 'force').action(
    async (folder: string, { out, ...options }: ExportOptions & { out: string }) => {
      const { exportModel } = await import('@covtinet/classify');
      await exportModel(folder, out, { ...options, ...control() });
      await print(`Exported ${folder} to ${out}`);
    },
  );
}
