// Scores vectors with NumPy and SciPy, and keeps the peers' scores, which take minutes to get.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dataPath } from '../../jest/references.js';
import { python, workPath } from '../measure.js';
import { corpusOf } from './corpora.js';
import { METHODS, SIZES, train } from './tools.js';

const recordOf = ({ tool, method, language, size, seed, threads }) =>
  workPath(`scores ${tool} ${method} ${language} ${size} seed ${seed} threads ${threads}.json`);

/** Trains and scores one `{tool, method, language, size, seed, threads}`. */
export async function measure(run) {
  const { tool, method, language, size, seed, threads } = run;
  const settings = { ...METHODS[method].settings, ...SIZES[size], seed, threads };
  const result = await train(tool, await corpusOf(language), settings, async (path) =>
    JSON.parse((await python('embedding_scores.py', [path, language, dataPath()])).stdout),
  );
  writeFileSync(recordOf(run), JSON.stringify(result));
  return result;
}

/** The scores of a run. A peer's come from an earlier run, if there was one. */
export async function scoresOf(run) {
  const isKept = run.tool !== 'ours' && existsSync(recordOf(run));
  return (isKept ? JSON.parse(readFileSync(recordOf(run), 'utf8')) : await measure(run)).scores;
}
