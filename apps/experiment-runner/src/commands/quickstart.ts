import type { Command } from 'commander';
import { fileURLToPath } from 'node:url';
import { conductStudy } from '../conduct-study.js';
import { addFlags } from '../flags.js';
import { display } from '../terminal.js';

/** The build copies it from studies/. */
const STUDY = fileURLToPath(new URL('../../dist/quickstart.yaml', import.meta.url));

export function register(program: Command): void {
  const command = program
    .command('quickstart')
    .description('run a small study on the bundled sample, and write its report')
    .option('--out <folder>', 'where the results go', 'out/quickstart');
  addFlags(command, 'threads', 'engine', 'json').action(
    ({ out, ...flags }: { out: string; json?: boolean }) => {
      display.line(`This study is of a small model-written, model-labelled Bengali sample.
It only shows the steps; its scores say little about real text. For your own labelled file:
  npx covtinet train your-data.csv --out my-model --test-fraction 0.2
  npx covtinet predict my-model new-texts.csv --out predictions.csv
`);
      return conductStudy(STUDY, out, flags);
    },
  );
}
