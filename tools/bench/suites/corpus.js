// Finding a page's main text, removing duplicates and repairing Bengali, each beside its usual Python tool.
import { normalize } from '@covtinet/bengali-normalizer';
import { Random } from '@covtinet/core';
import { readRows, readTexts, writeRows } from '@covtinet/datasets';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { extractArticle } from '../../../packages/corpus-builder/dist/scrape/article.js';
import { dataPath } from '../../jest/references.js';
import { covtinet, python, workPath } from '../measure.js';

/** Both tools are timed in their last round, as in a long crawl. */
const ROUNDS = 4;
const peer = async (...args) => JSON.parse((await python('corpus_peers.py', args)).stdout);

/** The F1 of two texts' bags of words. */
function wordF1(expected, found) {
  const [wanted, given] = [expected, found].map((text) => text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []);
  const left = new Map();
  for (const word of wanted) left.set(word, (left.get(word) ?? 0) + 1);
  const shared = given.filter((word) => left.get(word) > 0 && left.set(word, left.get(word) - 1));
  return (2 * shared.length) / (wanted.length + given.length);
}

async function extraction({ report }, work) {
  const names = readdirSync(dataPath('formats/news-html')).filter((name) => name.endsWith('.html'));
  const [pages, expected] = ['.html', '.txt'].map((ending) =>
    names.map((name) => readFileSync(dataPath('formats/news-html', name.replace('.html', ending)), 'utf8')),
  );
  let ours;
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    ours = {
      texts: pages.map((page) => extractArticle(page).text),
      seconds: (performance.now() - start) / 1000,
    };
  }
  writeFileSync(workPath('pages.json'), JSON.stringify({ pages, rounds: ROUNDS }));
  const theirs = await peer('extract', workPath('pages.json'));
  const meanF1 = ({ texts }) =>
    texts.reduce((total, text, page) => total + wordF1(expected[page], text), 0) / texts.length;
  report({ work, unit: 's', ours: ours.seconds, peer: theirs.seconds, peerName: 'trafilatura' });
  report({
    work: `${work}: word F1`,
    unit: '',
    ours: meanF1(ours),
    peer: meanF1(theirs),
    peerName: 'trafilatura',
  });
}

/** Texts of 40 to 120 made-up words, drawn by Zipf's law. Every fifth copies a recent one, with up to two words changed. */
function* documents(count) {
  const random = new Random('documents');
  const word = () => (1296 + Math.floor(200_000 ** random.next())).toString(36);
  for (let first = 0; first < count; first += 1000) {
    const originals = Array.from({ length: 800 }, () => Array.from({ length: 40 + random.below(81) }, word));
    const copies = originals.slice(0, 200).map((words) => {
      const copy = [...words];
      // A changed word takes three shingles with it, which must leave a similarity of 0.8 or more.
      for (let edits = Math.min(random.below(3), Math.floor((words.length - 2) / 27)); edits > 0; edits--)
        copy[random.below(copy.length)] = word();
      return copy;
    });
    yield [...originals, ...copies].map((words, row) => ({
      id: row < 800 ? 'original' : 'copy',
      text: words.join(' '),
    }));
  }
}

async function deduplication({ report }, work, count) {
  const [source, out] = [workPath('documents.jsonl'), workPath('deduplicated.jsonl')];
  await writeRows(source, documents(count), { force: true });
  async function scored(run) {
    const [result, kept] = [await run, { original: 0, copy: 0 }];
    for await (const rows of readRows(out)) for (const { id } of rows) kept[id]++;
    return { ...result, recall: 100 - kept.copy / (0.002 * count), lost: 0.8 * count - kept.original };
  }
  const ours = await scored(covtinet(['corpus', 'clean', source, '--out', out, '--force']));
  const theirs = await scored(python('corpus_peers.py', ['deduplicate', source, out]));
  for (const [field, unit] of Object.entries({
    seconds: 's',
    megabytes: 'MB',
    recall: '% of copies found',
    lost: 'originals lost',
  }))
    report({ work, unit, ours: ours[field], peer: theirs[field], peerName: 'datasketch' });
}

async function normalizing({ report }, work) {
  let texts = [];
  for await (const chunk of readTexts(dataPath('bengali/raw-sachalayatan-blogs/part-3.txt.gz')))
    if ((texts = texts.concat(chunk)).join().length > 200_000) break;
  writeFileSync(workPath('bengali-sample.txt'), texts.join('\n'));
  const start = performance.now();
  for (const text of texts) normalize(text);
  const ours = (performance.now() - start) / 1000;
  report({
    work,
    unit: 's',
    ours,
    peer: (await peer('normalize', workPath('bengali-sample.txt'))).seconds,
    peerName: 'bnunicodenormalizer',
  });
}

export default async function corpus(bench) {
  const attempt = (measurement, work, ...more) => bench.wanted(work) && measurement(bench, work, ...more);
  await attempt(extraction, 'main text of 25 pages');
  await attempt(normalizing, 'normalising 200,000 characters of Bengali');
  await attempt(deduplication, 'deduplicating 100,000 documents', 100_000);
  await attempt(deduplication, 'deduplicating 1,000,000 documents', 1_000_000);
}
