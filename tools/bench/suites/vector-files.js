// Loading vectors and the analogy test beside gensim, and a classifier from a published-size fastText model.
// The generated files take 10 GB. gensim needs some minutes for the text file and for the larger analogy test.
import { foldWord, tokenize } from '@covtinet/bengali-normalizer';
import { readExamples } from '@covtinet/datasets';
import { cosine, PackedVectors, packVectors, readVectors } from '@covtinet/embeddings-core';
import { readAnalogies } from '@covtinet/intrinsic-eval';
import assert from 'node:assert/strict';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { dataPath } from '../../jest/references.js';
import { corpusOf } from '../embeddings/corpora.js';
import { generateFastText, generateWordList, generateWords } from '../generate-vectors.js';
import { covtinet, node, python, workPath } from '../measure.js';

const news = (name) => dataPath('bengali/covid-news', name);
const questions = () => dataPath('english/word-eval/questions-words.txt');

function compare({ report }, work, ours, peer) {
  report({ work, unit: 's', ours: ours.seconds, peer: peer.seconds, peerName: 'gensim' });
  report({ work, unit: 'MB', ours: ours.megabytes, peer: peer.megabytes, peerName: 'gensim' });
}

const gensim = (args, threads) => python('vector_files.py', args, { env: { OPENBLAS_NUM_THREADS: threads } });

const loading = (kind, ending) => async (bench, work) => {
  const file = await generateWordList(`vectors-1m.${ending}`, { words: 1e6, dim: 300 });
  const [word] = generateWords(1);
  // An untimed run brings the file into the page cache, for both.
  await node('tools/bench/load-vectors.js', [file, word]);
  const ours = await node('tools/bench/load-vectors.js', [file, word]);
  const peer = await gensim(['time_load', file, kind, word], bench.threads);
  assert.equal(Number(ours.stdout), Number(peer.stdout));
  compare(bench, work, ours, peer);
};

const analogies = (vectors) => async (bench, work) => {
  const file = await vectors();
  const ours = await covtinet(['vectors', 'evaluate', file, '--analogies', questions(), '--json']);
  const peer = await gensim(['time_analogies', file, 'binary', questions()], bench.threads);
  compare(bench, work, ours, peer);
  const { correct } = JSON.parse(ours.stdout).analogies.total.cosAdd;
  bench.report({ work, unit: 'correct', ours: correct, peer: Number(peer.stdout), peerName: 'gensim' });
};

async function trained(name, ...args) {
  if (!existsSync(workPath(name))) await covtinet(['embed', ...args, '--out', workPath(name)]);
  return workPath(name);
}

async function noiseWithQuestionWords() {
  const first = (await readAnalogies(questions())).flatMap((category) => category.questions.flat());
  return generateWordList('vectors-100k.bin', { words: 1e5, dim: 300, first });
}

async function wordsOf(file) {
  return new Set((await readExamples(file)).flatMap(({ text }) => tokenize(text)));
}

/** The mean cosine between packed and true vectors, over the words that got no row of their own. */
function fidelity(packed, truth, words) {
  const [table, row] = [new PackedVectors(packed), new Float32Array(truth.dim)];
  const cosines = words
    .filter((word) => truth.get(word))
    .map((word) => {
      table.lookup(word, row, 0);
      return cosine(row, truth.get(word));
    });
  return cosines.reduce((sum, value) => sum + value, 0) / cosines.length;
}

async function pruning({ report }, work) {
  const file = await trained('bengali-fasttext.bin', 'fasttext', await corpusOf('bengali'), '--epochs', 2);
  const [truth, keep] = [await readVectors(file), await wordsOf(news('train.csv'))];
  const unseen = [...(await wordsOf(news('test.csv')))].filter(
    (word) => !keep.has(word) && truth.indexOf(word) < 0,
  );
  for (const megabytes of [150, 20, 12]) {
    const { arrays } = await packVectors(file, { keep, maxBytes: megabytes * 1e6, foldWord });
    const share = Math.round((100 * arrays.bucketIds.data.length) / truth.subwords.rows.count);
    report({ work: `${work}, ${share}% of buckets`, unit: 'cosine', ours: fidelity(arrays, truth, unseen) });
  }
}

async function classifier({ report, threads }, work) {
  // A published model knows most of a corpus's words, but not all.
  const first = [...(await wordsOf(news('valid.csv')))];
  const [file, out] = [
    await generateFastText('published-shape.bin', { first }),
    workPath('published-shape-model'),
  ];
  const flags = ['--vectors', file, '--epochs', 1, '--threads', threads, '--out', out, '--force'];
  const { seconds, megabytes } = await covtinet(['train', news('train.csv'), ...flags]);
  const saved = readdirSync(out).reduce((sum, name) => sum + statSync(join(out, name)).size, 0);
  report({ work, unit: 's', ours: seconds });
  report({ work: `${work}, peak memory`, unit: 'MB', ours: megabytes });
  report({ work: `${work}, saved`, unit: 'MB', ours: saved / 1e6 });

  // Without subwords, texts of one unseen word would all get the same scores.
  const { load } = await import('@covtinet/classify');
  const model = await load(out);
  const unseen = generateWords(200).map((word) => `${word}গুলোতেও`);
  const distinct = new Set((await model.predict(unseen)).map(({ scores }) => JSON.stringify(scores)));
  await model.dispose();
  report({ work: `${work}, 200 unseen words`, unit: 'distinct results', ours: distinct.size });
}

const WORK = {
  'load 1M × 300, binary': loading('binary', 'bin'),
  'load 1M × 300, text': loading('text', 'vec'),
  'analogies, word2vec on 5M words, 100 dimensions': analogies(async () =>
    trained('english-word2vec.bin', 'word2vec', await corpusOf('english'), '--dim', 100),
  ),
  'analogies, 100k × 300': analogies(noiseWithQuestionWords),
  'packed unseen words': pruning,
  'classifier from a 6 GB fastText model': classifier,
};

export default async function (bench) {
  for (const [work, run] of Object.entries(WORK)) if (bench.wanted(work)) await run(bench, work);
}
