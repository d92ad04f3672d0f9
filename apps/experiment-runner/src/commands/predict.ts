import type { LoadOptions, OpenPrediction, PredictedRow, PredictRowsOptions } from '@covtinet/classify';
import type { Command } from 'commander';
import { addFlags, number } from '../flags.js';
import { control, plain, print } from '../terminal.js';

type Flags = LoadOptions & PredictRowsOptions & { out?: string; json?: boolean; force?: boolean };

const asJson = ({ id, label, labels, scores, familiarity, top }: PredictedRow<OpenPrediction>): string =>
  JSON.stringify({
    id,
    ...(labels && label !== null ? { labels } : { label, labels }),
    scores,
    familiarity: familiarity ?? null,
    top,
  });

function asText({ label, labels, scores, top }: OpenPrediction): string {
  const shown = label === null ? [] : (top?.map((choice) => choice.label) ?? labels ?? [label]);
  return `${plain(shown.join(';'))}\t${shown.map((name) => scores[name].toFixed(4)).join(';')}`;
}

export function register(program: Command): void {
  const command = program
    .command('predict')
    .description('label texts: one result a row, in order')
    .argument('<model>', 'the folder that train wrote, a bundle, or hf: and a fine-tuned classifier')
    .argument('[file]', 'a table, or one text a line (default: stdin)')
    .option('--out <file>', "write the input's columns and the predictions as .csv, .tsv, .xlsx or .jsonl")
    .option('--top <k>', 'give this many of the likeliest labels', number);
  addFlags(command, 'abstain', 'columns', 'threads', 'engine', 'int8', 'json', 'force').action(
    async (
      folder: string,
      file: string | undefined,
      { backend, device, threads, int8, out, json, force, ...flags }: Flags,
    ) => {
      const { load, predictRows, writePredictions } = await import('@covtinet/classify');
      const model = await load(folder, { backend, device, threads, int8, ...control() });
      const input = file === undefined || file === '-' ? process.stdin : file;
      const options = { ...flags, ...control() };
      if (out !== undefined) return writePredictions(model, input, out, { ...options, force });
      for await (const rows of predictRows(model, input, options)) {
        if (rows.length > 0) await print(rows.map(json ? asJson : asText).join('\n'));
      }
    },
  );
}
