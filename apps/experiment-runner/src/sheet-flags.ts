import type { Command } from 'commander';
import { names } from './flags.js';

export function addSheetFlags(command: Command): Command {
  return command
    .option(
      '--sheets <folder>',
      'also write the texts as a sheet for each annotator, which corpus merge reads',
    )
    .option('--annotators <list>', 'their names (default: two)', names)
    .option('--format <name>', 'of the sheets: xlsx (default), csv or tsv');
}
