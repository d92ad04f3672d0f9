import type { RunOptions } from '@covtinet/experiments';
import type { Command } from 'commander';
import { conductStudy, describeOutline } from '../conduct-study.js';
import { addFlags, number } from '../flags.js';
import { control, print, printJson } from '../terminal.js';

type Flags = RunOptions & { out?: string; dryRun?: boolean; json?: boolean };

export function register(program: Command): void {
  const run = program
    .command('run')
    .description('run a whole study, and write its results, report and best model')
    .argument('<study>', 'a YAML file')
    .option('--out <folder>', 'where the results go; finished steps there are not done again')
    .option('--data-dir <folder>', "where the study's paths start (default: its own folder)")
    .option('--dry-run', 'check the study and show its plan')
    .option('--jobs <n>', 'steps at once on this machine (default: 1)', number)
    .option('--redis <url>', 'hand the steps to workers');
  addFlags(run, 'threads', 'engine', 'json', 'force').action(
    async (file: string, { out, dryRun, ...flags }: Flags) => {
      if (dryRun) {
        const outline = await (await import('@covtinet/experiments')).planStudy(file);
        return flags.json ? printJson(outline) : print(describeOutline(outline));
      }
      if (out === undefined) run.error("error: required option '--out <folder>' not specified");
      return conductStudy(file, out!, flags);
    },
  );

  const worker = program
    .command('worker')
    .description('do the steps that "run --redis" hands out, until stopped')
    .requiredOption('--redis <url>', 'such as redis://host:6379');
  addFlags(worker, 'threads', 'engine').action(
    async ({ redis, ...engine }: Pick<Flags, 'threads'> & { redis: string }) => {
      await (await import('@covtinet/experiments')).serveSteps(redis, { ...engine, ...control() });
    },
  );
}
