import { expect, test } from '@jest/globals';
import { agree, cleanCorpus, corpusStatistics, merge, scrape, splitCorpus, writeSheets } from './index.js';

test.each([
  ['scrape', (options) => scrape(['in.html'], 'out.jsonl', options)],
  ['cleanCorpus', (options) => cleanCorpus('in.csv', 'out.csv', options)],
  ['writeSheets', (options) => writeSheets('in.csv', 'out', options)],
  ['agree', (options) => agree(['a.csv', 'b.csv'], options)],
  ['merge', (options) => merge(['a.csv', 'b.csv'], 'out.csv', options)],
  ['splitCorpus', (options) => splitCorpus('in.csv', 'out', options)],
  ['corpusStatistics', (options) => corpusStatistics('in.csv', options)],
])('%s refuses an option that it does not have', (_, call) =>
  expect(call({ textColum: 'body', onProgress() {} })).rejects.toThrow(/Bad option.*"textColum"/),
);
