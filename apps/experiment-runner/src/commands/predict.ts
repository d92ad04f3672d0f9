import type { LoadOptions, PredictedRow } from '@covtinet/classify';
import type { ReadOptions } from '@covtinet/datasets';
import type { Command } from 'commander';
import { addFlags } from '../flags.js';
import { control, plain, print } from '../terminal.js';

type Flags = LoadOptions & ReadOptions & { out?: string; json?: boolean; force?: boolean };

const asJson = ({ id, label, scores }: PredictedRow): string => JSON.stringify({ id, label, scores });
const asText = ({ label, scores }: PredictedRow): string => `${plain(label)}\t${scores[label].toFixed(4)}`;

export function register(program: Command): void {
  const command = program
    .command('predict')
    .description('label texts: one result a row, in order')
    .argument('<model>', 'the folder that train wrote')
    .argument('[file]', 'a table, or one text a line (default: stdin)')
    .option('--out <file>', "write the input's columns and the predictions as .csv, .tsv, .xlsx or .jsonl");
  addFlags(command, 'columns', 'threads', 'engine', 'json', 'force').action(
    async (folder: string, file: string | undefined, flags: Flags) => {
      const { load, predictRows, writePredictions } = await import('@covtinet/classify');
      const model = await load(folder, flags);
      const input = file === undefined || file === '-' ? process.stdin : file;
      const options = { ...flags, ...control() };
      if (flags.out !== undefined) return writePredictions(model, input, flags.out, options);
      for await (const rows of predictRows(model, input, options)) {
        if (rows.length > 0) await print(rows.map(flags.json ? asJson : asText).join('\n'));
      }
    },
  );
}
