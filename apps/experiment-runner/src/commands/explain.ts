import type { LoadOptions } from '@covtinet/classify';
import type { ExplainedRow, ExplainRowsOptions } from '@covtinet/insight';
import type { Command } from 'commander';
import { addFlags, number } from '../flags.js';
import { control, print } from '../terminal.js';

type Flags = LoadOptions & ExplainRowsOptions & { strongest?: boolean; top?: number; json?: boolean };

const asJson = ({ id, label, probability, words, labels, others }: ExplainedRow): string =>
  JSON.stringify({ id, label, probability, words, labels, others });

async function run(
  folder: string,
  file: string | undefined,
  { backend, device, threads, int8, json, strongest, top, ...flags }: Flags,
  command: Command,
): Promise<void> {
  const [
    { load },
    { explainRows, strongestWords, strongestWordsIn },
    { describeExplanation, describeStrongest },
  ] = await Promise.all([
    import('@covtinet/classify'),
    import('@covtinet/insight'),
    import('../describe-words.js'),
  ]);
  const refuse = (flag: string, reason: string): never =>
    command.error(`error: ${flag} is only for ${reason}`);
  const isOfModel = strongest || top !== undefined || (file === undefined && process.stdin.isTTY);
  if (isOfModel && flags.tries !== undefined) refuse('--tries', 'explaining texts');
  if (file !== undefined && top !== undefined && !strongest) refuse('--top', '--strongest');

  const model = await load(folder, { backend, device, threads, int8, ...control() });
  const input = file === undefined || file === '-' ? process.stdin : file;
  if (!isOfModel) {
    let hadText = false;
    for await (const rows of explainRows(model, input, { ...flags, ...control() })) {
      if (rows.length > 0) await print(rows.map(json ? asJson : describeExplanation).join('\n'));
      hadText ||= rows.length > 0;
    }
    if (hadText || file !== undefined) return;
  }
  const found = await (file === undefined
    ? strongestWords(model, { label: flags.label, top, ...control() })
    : strongestWordsIn(model, input, { ...flags, top, ...control() }));
  await print(found.map((one) => (json ? JSON.stringify(one) : describeStrongest(one))).join('\n'));
}

export function register(program: Command): void {
  const command = program
    .command('explain')
    .description("show which words led to each text's label, or with no text each label's strongest words")
    .argument('<model>', 'the folder that train wrote, or hf: and a fine-tuned classifier')
    .argument('[file]', 'a table, or one text a line (default: stdin)')
    .option('--label <name>', 'explain this label, and not the one that the model gives')
    .option(
      '--tries <n>',
      'variants of a text to score; more words than this are weighed in runs (default: 128)',
      number,
    )
    .option('--strongest', "list each label's strongest words: of the file's texts, if one is given")
    .option('--top <k>', 'how many strongest words to list (default: 10)', number);
  addFlags(command, 'columns', 'threads', 'engine', 'int8', 'json').action(run);
}
