import { PRESETS } from '@covtinet/core/choices';
import type { ReadOptions } from '@covtinet/datasets';
import type { Preset } from '@covtinet/task';
import type { Command } from 'commander';
import { addFlags, oneOf } from '../flags.js';
import { control, print } from '../terminal.js';

interface Flags extends ReadOptions {
  preset?: Preset;
  stopWords?: boolean;
}

export function register(program: Command): void {
  const command = program
    .command('normalize')
    .description('print the words that a model sees, one line a row')
    .argument('[file]', 'plain text or a table (default: stdin, one text a line)')
    .option('--preset <preset>', `${oneOf(PRESETS)} (default: standard)`)
    .option('--stop-words', 'drop Bengali stop words, except negations');
  addFlags(command, 'columns').action(async (file: string | undefined, flags: Flags) => {
    const { normalizeRows } = await import('@covtinet/datasets');
    const input = file === undefined || file === '-' ? process.stdin : file;
    for await (const lines of normalizeRows(input, { ...flags, ...control() })) await print(lines.join('\n'));
  });
}
