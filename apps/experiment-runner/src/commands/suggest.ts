import type { LoadOptions } from '@covtinet/classify';
import type { SuggestFilesOptions } from '@covtinet/insight';
import type { Command } from 'commander';
import { addFlags, number, repeated } from '../flags.js';
import { addSheetFlags } from '../sheet-flags.js';
import { control, display, plain, print } from '../terminal.js';

type Flags = LoadOptions & SuggestFilesOptions & { json?: boolean };

export function register(program: Command): void {
  const command = program
    .command('suggest')
    .description('choose the texts that are most worth labelling next, the best first')
    .argument('<model>', 'the folder that train wrote, or hf: and a fine-tuned classifier')
    .argument('<pool...>', 'unlabelled tables, or one text a line')
    .option('--count <n>', 'how many texts to choose (default: 50)', number)
    .option(
      '--labelled <file>',
      "leave out its texts, beside the model's training texts; repeatable",
      repeated,
    );
  addFlags(addSheetFlags(command), 'columns', 'threads', 'engine', 'int8', 'json').action(
    async (folder: string, pool: string[], { backend, device, threads, int8, json, ...options }: Flags) => {
      const [{ load }, { suggestFiles }] = await Promise.all([
        import('@covtinet/classify'),
        import('@covtinet/insight'),
      ]);
      const model = await load(folder, { backend, device, threads, int8, ...control() });
      const { suggestions, sheets } = await suggestFiles(model, pool, { ...options, ...control() });
      for (const found of suggestions)
        await print(
          json ? JSON.stringify(found) : `${plain(found.file)}:${found.line}\t${plain(found.text)}`,
        );
      if (sheets.length > 0) display.line(`Wrote ${sheets.join(', ')}`);
    },
  );
}
