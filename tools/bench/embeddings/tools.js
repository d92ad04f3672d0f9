// Runs each tool from a text file to saved vectors, with the same settings.
import { closeSync, mkdirSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { covtinet, program, python, workPath } from '../measure.js';

const WORD2VEC = { method: 'word2vec', negative: 5, sample: 1e-3 };
const FASTTEXT = { method: 'fasttext', negative: 5, sample: 1e-4, learningRate: 0.05 };

/** Each method at its authors' settings, and the tools that it is compared with: the first also in quality. */
export const METHODS = {
  'word2vec skip-gram': {
    settings: { ...WORD2VEC, architecture: 'skipgram', learningRate: 0.025 },
    peers: ['gensim'],
  },
  'word2vec CBOW': { settings: { ...WORD2VEC, architecture: 'cbow', learningRate: 0.05 }, peers: ['gensim'] },
  'fastText skip-gram': {
    settings: { ...FASTTEXT, architecture: 'skipgram' },
    peers: ['fasttext', 'gensim'],
  },
  'fastText CBOW': { settings: { ...FASTTEXT, architecture: 'cbow' }, peers: ['fasttext', 'gensim'] },
  GloVe: { settings: { method: 'glove', xMax: 10, learningRate: 0.05 }, peers: ['stanford'] },
};

export const SIZES = {
  '100d': { dim: 100, window: 5, epochs: 5, minCount: 5 },
  '300d': { dim: 300, window: 12, epochs: 2, minCount: 5 },
};

function ours(corpus, out, { method, ...settings }) {
  const flag = (name) => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const flags = Object.entries({ normalize: 'none', ...settings }).flatMap(([name, value]) => [
    flag(name),
    value,
  ]);
  return covtinet(['embed', method, corpus, '--out', out, ...flags]);
}

/** Stanford's four programs, in the order of its demo. Time adds up, and memory is the highest of the four. */
async function stanford(corpus, out, { dim, window, epochs, minCount, xMax, learningRate, seed, threads }) {
  const programs = process.env.COVTINET_GLOVE;
  if (!programs) throw new Error("Set COVTINET_GLOVE to the folder that holds Stanford's GloVe programs.");
  const cwd = join(out, '..');
  async function stage(name, flags, from, to) {
    const files = [from && openSync(from, 'r'), to && openSync(to, 'w')];
    const args = Object.entries(flags).flatMap(([flag, value]) => [`-${flag}`, value]);
    const result = await program(join(programs, name), args, { cwd, stdin: files[0], stdout: files[1] });
    for (const file of files) if (file) closeSync(file);
    return result;
  }
  const [words, counted, shuffled] = ['vocab.txt', 'counted', 'shuffled'].map((name) => join(cwd, name));
  const stages = [
    await stage('vocab_count', { 'min-count': minCount }, corpus, words),
    await stage('cooccur', { 'vocab-file': words, 'window-size': window }, corpus, counted),
    await stage('shuffle', { seed }, counted, shuffled),
    await stage('glove', {
      ...{ 'input-file': shuffled, 'vocab-file': words, 'save-file': out.replace(/\.bin$/, ''), binary: 1 },
      ...{ 'vector-size': dim, iter: epochs, 'x-max': xMax, eta: learningRate, seed, threads },
    }),
  ];
  return {
    seconds: stages.reduce((sum, { seconds }) => sum + seconds, 0),
    megabytes: Math.max(...stages.map(({ megabytes }) => megabytes)),
  };
}

const inPython = (tool) => (corpus, out, settings) =>
  python('embedding_peers.py', [tool, corpus, out, JSON.stringify(settings)]);

const TOOLS = { ours, stanford, gensim: inPython('gensim'), fasttext: inPython('fasttext') };

/** Trains once and returns `{seconds, megabytes}`, with the `scores` of the vectors if `score` is given. */
export async function train(tool, corpus, settings, score) {
  const folder = workPath(`embeddings-${process.pid}`);
  mkdirSync(folder, { recursive: true });
  try {
    const out = join(folder, 'vectors.bin');
    const { seconds, megabytes } = await TOOLS[tool](corpus, out, settings);
    return { seconds, megabytes, scores: await score?.(out) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
