import type { LoadOptions, PredictedRow } from '@covtinet/classify';
import type { ReadOptions } from '@covtinet/datasets';
import type { Command } from 'commander';
import { addFlags } from '../flags.js';
import { control, plain, print } from '../terminal.js';

type Flags = LoadOptions & ReadOptions & { out?: string; json?: boolean; force?: boolean };

const asJson = ({ id, label, labels, scores }: PredictedRow): string =>
  JSON.stringify({ id, ...(labels ? { labels } : { label }), scores });
const asText = ({ label, labels = [label], scores }: PredictedRow): string =>
  `${plain(labels.join(';'))}\t${labels.map((name) => scores[name].toFixed(4)).join(';')}`;

export function register(program: Command): void {
  const command = program
    .command('predict')
    .description('label texts: one result a row, in order')
    .argument('<model>', 'the folder that train wrote')
    .argument('[file]', 'a table, or one text a line (default: stdin)')
    .option('--out <file>', "write the input's columns and the predictions as .csv, .tsv, .xlsx or .jsonl");
  addFlags(command, 'columns', 'threads', 'engine', 'int8', 'json', 'force').action(
    async (folder: string, file: string | undefined, flags: Flags) => {
      const { load, predictRows, writePredictions } = await import('@covtinet/classify');
      const model = await load(folder, { ...flags, ...control() });
      const input = file === undefined || file === '-' ? process.stdin : file;
      const options = { ...flags, ...control() };
      if (flags.out !== undefined) return writePredictions(model, input, flags.out, options);
      for await (const rows of predictRows(model, input, options)) {
        if (rows.length > 0) await print(rows.map(flags.json ? asJson : asText).join('\n'));
      }
    },
  );
}
