import type { ScrapeOptions, ScrapeSummary } from './scrape/scrape.js';

export { agree, merge } from './annotate/annotations.js';
export type { AgreeOptions, MergeOptions, MergeSummary } from './annotate/annotations.js';
export { planSheets, sheetOptions, writeSheets } from './annotate/write-sheets.js';
export type { SheetOptions } from './annotate/write-sheets.js';
export { cleanCorpus } from './clean/clean.js';
export type { CleanOptions, CleanSummary } from './clean/clean.js';
export { splitCorpus } from './split-corpus.js';
export type { SplitCorpusOptions, SplitSummary } from './split-corpus.js';
export { corpusStatistics } from './statistics.js';
export type { CorpusStatistics, StatisticsOptions, TextStatistics } from './statistics.js';
export type { ScrapeOptions, ScrapeSummary };

/**
 * Saves the main text of web pages at `out`, as JSON Lines. A source is the address of a page, sitemap or feed, a file
 * that lists such addresses, or saved pages. The HTML libraries load here, so the other jobs start sooner.
 */
export async function scrape(
  sources: string | readonly string[],
  out: string,
  options?: ScrapeOptions,
): Promise<ScrapeSummary> {
  return (await import('./scrape/scrape.js')).scrape(sources, out, options);
}
