import type { ReadOptions } from '@covtinet/datasets';
import type { EncodedRow, EncoderOptions } from '@covtinet/transformer-finetune';
import type { Command } from 'commander';
import { addFlags, number } from '../flags.js';
import { control, print } from '../terminal.js';

type Flags = EncoderOptions & ReadOptions & { json?: boolean };

/** Nine digits tell any two float32 numbers apart. */
const numbersOf = ({ vector }: EncodedRow): number[] =>
  Array.from(vector, (value) => Number(value.toPrecision(9)));
const asJson = (row: EncodedRow): string => JSON.stringify({ id: row.id, vector: numbersOf(row) });
const asText = (row: EncodedRow): string => numbersOf(row).join('\t');

export function register(program: Command): void {
  const command = program
    .command('encode')
    .description('turn texts into sentence vectors: one a row, in order')
    .argument('[file]', 'a table, or one text a line (default: stdin)')
    .option('--encoder <name>', 'hf: and a hub id or a folder (default: LaBSE, which is multilingual)')
    .option('--max-length <n>', "the tokens to read of each text (default: the encoder's own)", number);
  addFlags(command, 'columns', 'threads', 'engine', 'int8', 'json').action(
    async (
      file: string | undefined,
      { encoder, maxLength, backend, device, threads, int8, json, ...flags }: Flags,
    ) => {
      const [{ encodeRows, loadEncoder }, { expandPaths }] = await Promise.all([
        import('@covtinet/transformer-finetune'),
        import('@covtinet/datasets'),
      ]);
      const input = file === undefined || file === '-' ? process.stdin : file;
      // A mistyped file should not cost a download.
      if (typeof input === 'string') await expandPaths(input);
      await using loaded = await loadEncoder({
        encoder,
        maxLength,
        backend,
        device,
        threads,
        int8,
        ...control(),
      });
      for await (const rows of encodeRows(loaded, input, { ...flags, ...control() })) {
        if (rows.length > 0) await print(rows.map(json ? asJson : asText).join('\n'));
      }
    },
  );
}
