import type * as Corpus from '@covtinet/corpus-builder';
import type { Command } from 'commander';
import { describeAgreement, describeCounts, describeStatistics } from '../describe-corpus.js';
import { addFlags, jsonFile, names, number } from '../flags.js';
import { control, print, printJson } from '../terminal.js';

type Flags<Options> = Options & { out: string; json?: boolean; pairs?: boolean };

const builder = (): Promise<typeof Corpus> => import('@covtinet/corpus-builder');
const show = <Result>(
  json: boolean | undefined,
  result: Result,
  describe: (result: Result) => string,
): Promise<void> => (json ? printJson(result) : print(describe(result)));

async function combineRatings(
  files: string[],
  { out, json, force }: Partial<Flags<{ force: boolean }>>,
): Promise<void> {
  const { combineRatings } = await import('@covtinet/intrinsic-eval');
  const { pairs, ...agreement } = await combineRatings(files, { out, force, ...control() });
  await show(json, { items: pairs.length, ...agreement }, describeCounts);
}

function registerGathering(corpus: Command): void {
  const scrape = corpus
    .command('scrape')
    .description('save the main text, title and date of web pages')
    .argument('<sources...>', 'addresses of pages, sitemaps or feeds; files that list them; or saved pages')
    .requiredOption('--out <file>', 'a .jsonl file')
    .option('--resume', 'continue an earlier crawl')
    .option('--delay <seconds>', 'between two requests to a host (default: 1)', number)
    .option('--timeout <seconds>', 'for one response (default: 30)', number)
    .option('--retries <n>', 'after a 429, a 5xx or a network error (default: 3)', number)
    .option('--max-wait <seconds>', 'the longest wait that a host may ask for (default: 300)', number)
    .option('--max-pages <n>', 'the most addresses to take on', number)
    .option('--concurrency <n>', 'hosts fetched from at once (default: 8)', number)
    .option('--user-agent <name>', 'how to introduce the crawler')
    .option('--selectors <file>', 'JSON of host → { text, title, date, remove } CSS selectors', jsonFile);
  addFlags(scrape, 'json', 'force').action(
    async (sources: string[], { out, json, ...options }: Flags<Corpus.ScrapeOptions>) => {
      const scraper = await import('@covtinet/corpus-builder/scrape');
      const summary = await scraper.scrape(sources, out, { ...options, ...control() });
      await show(json, summary, ({ pages, skipped }) => describeCounts({ pages, ...skipped }));
      if (summary.pages === 0) process.exitCode = 2;
    },
  );

  const clean = corpus
    .command('clean')
    .description('drop short, foreign and repeated texts')
    .argument('<data...>', 'tables, or one text a line')
    .requiredOption('--out <file>', '.jsonl, .csv, .tsv or .xlsx')
    .option('--language <list>', 'ISO 639-1 codes to keep, such as bn,en', names)
    .option('--min-words <n>', 'drop shorter texts', number);
  addFlags(clean, 'similarity', 'columns', 'json', 'force').action(
    async (data: string[], { out, json, ...options }: Flags<Corpus.CleanOptions>) => {
      const summary = await (await builder()).cleanCorpus(data, out, { ...options, ...control() });
      await show(json, summary, ({ dropped, ...totals }) => describeCounts({ ...totals, ...dropped }));
    },
  );
}

function registerAnnotation(corpus: Command): void {
  const sheets = corpus
    .command('sheets')
    .description('write a sheet of texts for each annotator')
    .argument('<data...>', 'tables, or one text a line')
    .requiredOption('--out <folder>', 'where to write the sheets')
    .option('--annotators <list>', 'their names (default: two)', names)
    .option('--sample <n>', 'take this many texts at random', number)
    .option('--format <name>', 'xlsx (default), csv or tsv');
  addFlags(sheets, 'columns', 'seed', 'json').action(
    async (data: string[], { out, json, ...options }: Flags<Corpus.SheetOptions>) => {
      const summary = await (await builder()).writeSheets(data, out, { ...options, ...control() });
      await show(json, summary, ({ texts, files }) => `Wrote ${texts} texts to ${files.join(', ')}`);
    },
  );

  const agree = corpus
    .command('agree')
    .description("Cohen's kappa of two annotators, or Fleiss' of more")
    .argument('<sheets...>', 'tables with an id and a label')
    .option('--out <file>', 'write the disputed items as a sheet for an expert')
    .option('--pairs', 'the files rate word pairs: give their correlations');
  addFlags(agree, 'columns', 'json').action(
    async (files: string[], { json, pairs, ...options }: Flags<Corpus.AgreeOptions>) => {
      if (pairs) return combineRatings(files, { json, ...options });
      await show(json, await (await builder()).agree(files, { ...options, ...control() }), describeAgreement);
    },
  );

  const merge = corpus
    .command('merge')
    .description("make one labelled file of annotators' sheets")
    .argument('<sheets...>', 'tables with an id and a label')
    .requiredOption('--out <file>', '.jsonl, .csv, .tsv or .xlsx')
    .option('--expert <file>', 'a sheet that settles the disputed items')
    .option('--pairs', 'the files rate word pairs: average them');
  addFlags(merge, 'columns', 'json', 'force').action(
    async (files: string[], { out, json, pairs, ...options }: Flags<Corpus.MergeOptions>) => {
      if (pairs) return combineRatings(files, { out, json, ...options });
      await show(
        json,
        await (await builder()).merge(files, out, { ...options, ...control() }),
        describeCounts,
      );
    },
  );
}

export function register(program: Command): void {
  const corpus = program
    .command('corpus')
    .description('build a labelled corpus: scrape, clean, annotate and split');
  registerGathering(corpus);
  registerAnnotation(corpus);

  const split = corpus
    .command('split')
    .description('write train, valid and test files that share no duplicate')
    .argument('<data...>', 'labelled files')
    .requiredOption('--out <folder>', 'where to write them')
    .option('--valid-fraction <x>', 'default: 0.1', number)
    .option('--test-fraction <x>', 'default: 0.2', number)
    .option('--balance', 'first cut every class to the size of the smallest')
    .option('--format <name>', 'jsonl (default), csv, tsv or xlsx');
  addFlags(split, 'similarity', 'multiLabel', 'columns', 'seed', 'json', 'force').action(
    async (data: string[], { out, json, ...options }: Flags<Corpus.SplitCorpusOptions>) => {
      await show(
        json,
        await (await builder()).splitCorpus(data, out, { ...options, ...control() }),
        describeCounts,
      );
    },
  );

  const stats = corpus
    .command('stats')
    .description('count texts, sentences, words and domains for each label')
    .argument('<data...>', 'tables, or one text a line')
    .option('--domain-column <name>', 'column with the domain or the address');
  addFlags(stats, 'multiLabel', 'columns', 'json').action(
    async (data: string[], { json, ...options }: Flags<Corpus.StatisticsOptions>) => {
      await show(
        json,
        await (await builder()).corpusStatistics(data, { ...options, ...control() }),
        describeStatistics,
      );
    },
  );
}
