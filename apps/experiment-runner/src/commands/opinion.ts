import type { LoadOptions } from '@covtinet/classify';
import type { OpinionOptions } from '@covtinet/opinion-analysis';
import type { Command } from 'commander';
import { join } from 'node:path';
import { addFlags, jsonFile, number, repeated } from '../flags.js';
import { control, print, printJson } from '../terminal.js';

type Flags = Omit<OpinionOptions, 'filter'> &
  LoadOptions & { out: string; filter?: string; json?: boolean; force?: boolean };

export function register(program: Command): void {
  const command = program
    .command('opinion')
    .description('report sentiment by aspect and month')
    .argument('<model>', 'the folder of a sentiment model')
    .argument('<data...>', 'tables of texts, with dates if there are any')
    .requiredOption('--out <folder>', 'where the report goes')
    .option('--filter <model>', 'count only the texts that this model keeps')
    .option('--filter-label <label>', 'its label for those (default: informative)')
    .option('--aspects <file>', 'JSON from each aspect to its keywords (default: eight on Covid)', jsonFile)
    .option('--date-column <column>', 'column with the date, by name or 1-based number')
    .option('--date-order <order>', 'dmy or mdy, for dates that leave it open')
    .option('--series <file>', 'a dated table of numbers, such as cases; repeatable', repeated)
    .option('--series-kind <kind>', 'auto (default), cumulative, or daily for any amounts to add up')
    .option('--series-date-order <order>', 'dmy or mdy, for a series')
    .option('--lexicon <file>', "an XML lexicon, such as TextBlob's en-sentiment.xml")
    .option('--sample <n>', 'read about this many texts, evenly spaced', number);
  addFlags(command, 'columns', 'threads', 'engine', 'int8', 'json', 'force').action(
    async (folder: string, data: string[], flags: Flags) => {
      const { out, json, force, threads, backend, device, int8, ...analysis } = flags;
      const [{ load }, { analyzeOpinion }, { checkOpinionOutput, writeOpinionReport }] = await Promise.all([
        import('@covtinet/classify'),
        import('@covtinet/opinion-analysis'),
        import('@covtinet/report'),
      ]);
      await checkOpinionOutput(out, { force });
      const loading = { threads, backend, device, int8, ...control() };
      const model = await load(folder, loading);
      const filter = flags.filter === undefined ? undefined : await load(flags.filter, loading);
      const opinion = await analyzeOpinion(data, { ...analysis, model, filter, ...control() });
      await writeOpinionReport(opinion, out, { force, model: folder, filter: flags.filter });
      await (json ? printJson(opinion) : print(`The report is ${join(out, 'report.html')}`));
    },
  );
}
