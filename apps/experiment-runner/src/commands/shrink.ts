import type { ModelFacts, ShrinkFilesOptions, ShrinkSummary } from '@covtinet/shrink';
import type { Command } from 'commander';
import { addFlags, number, repeated } from '../flags.js';
import { control, percent, print, printJson, table } from '../terminal.js';

type Flags = ShrinkFilesOptions & { out: string; json?: boolean };

const SOURCES: Record<ShrinkSummary['scoredOn'], string> = {
  test: 'The scores are on the test file.',
  examples:
    "The scores are on examples that each model's training held out, which understates the second. --test scores both on one file.",
  corpus:
    "The scores are estimates, from the first model's probabilities for held-out texts of the corpus. --test measures them.",
};

function describe(
  { before, after, scoredOn, agreement }: ShrinkSummary,
  metric: string,
  out: string,
): string {
  const row = (name: string, { kind, bytes, textsPerSecond, score }: ModelFacts): string[] => [
    name,
    kind,
    `${(bytes / 1e6).toFixed(2)} MB`,
    Number(textsPerSecond.toPrecision(2)).toLocaleString('en'),
    percent(score),
  ];
  const lines = [
    `Saved the small model to ${out}\n`,
    table([
      ['', 'model', 'size', 'texts a second', `held-out ${metric}`],
      row('before', before),
      row('after', after),
    ]),
    `\n${SOURCES[scoredOn]}`,
  ];
  if (agreement !== undefined)
    lines.push(`The two agree on ${percent(agreement)} of held-out texts of the corpus.`);
  return lines.join('\n');
}

export function register(program: Command): void {
  const command = program
    .command('shrink')
    .description('distil any model into a small, fast one')
    .argument('<model>', 'the folder that train wrote, a bundle, or hf: and a fine-tuned classifier')
    .argument('<data...>', 'the labelled files that it learnt from')
    .requiredOption('--out <folder>', 'where to save the small model')
    .option('--corpus <file>', 'unlabelled texts like those that it will meet; repeatable', repeated)
    .option('--size <MB>', 'the most megabytes that it may take (default: 1)', number)
    .option('--test <file>', 'a labelled file to score both models on')
    .option('--metric <name>', "macroF1, microF1 or accuracy (default: the model's)")
    .option('--normalize <preset>', 'how the small model cleans a text (default: standard)');
  addFlags(command, 'columns', 'seed', 'threads', 'engine', 'int8', 'force', 'json').action(
    async (source: string, data: string[], { out, json, ...options }: Flags) => {
      const [{ shrinkFiles }, { METRIC_NAMES }] = await Promise.all([
        import('@covtinet/shrink'),
        import('@covtinet/classifiers-core'),
      ]);
      const summary = await shrinkFiles(source, data, out, { ...options, ...control() });
      await (json ? printJson(summary) : print(describe(summary, METRIC_NAMES[summary.metric], out)));
    },
  );
}
