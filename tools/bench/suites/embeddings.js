// Training word vectors, from a text file to saved vectors, beside the reference tools. The peers take an hour.
import { generatedCorpus, LANGUAGES } from '../embeddings/corpora.js';
import { measure, scoresOf } from '../embeddings/quality.js';
import { METHODS, SIZES, train } from '../embeddings/tools.js';

const SEEDS = [1, 2, 3];
const PAPER_VOCABULARY = 2_100_000;

async function speed({ report, wanted }, work, run) {
  const ours = await measure({ ...run, tool: 'ours', seed: SEEDS[0] });
  for (const tool of METHODS[run.method].peers.filter((peer) => wanted(`${work}, ${peer}`))) {
    const peer = await measure({ ...run, tool, seed: SEEDS[0] });
    report({ work, unit: 's', ours: ours.seconds, peer: peer.seconds, peerName: tool });
    report({ work, unit: 'MB', ours: ours.megabytes, peer: peer.megabytes, peerName: tool });
    for (const [test, score] of Object.entries(ours.scores)) {
      report({ work: `  ${test}`, unit: '', ours: score, peer: peer.scores[test], peerName: tool });
    }
  }
}

/** Means over the seeds, beside those of the method's first peer, whose lowest and highest are named too. */
async function quality({ report }, work, run) {
  const [tool] = METHODS[run.method].peers;
  const [ours, theirs] = [[], []];
  for (const seed of SEEDS) {
    ours.push(await scoresOf({ ...run, tool: 'ours', seed }));
    theirs.push(await scoresOf({ ...run, tool, seed }));
  }
  const mean = (scores) => scores.reduce((sum, score) => sum + score) / scores.length;
  for (const test of Object.keys(ours[0])) {
    const [own, peer] = [ours, theirs].map((runs) => runs.map((scores) => scores[test]));
    const peerName = `${tool} (${Math.min(...peer).toFixed(4)} to ${Math.max(...peer).toFixed(4)})`;
    report({ work: `${work}: ${test}`, unit: '', ours: mean(own), peer: mean(peer), peerName });
  }
}

async function paperSize({ report, threads }, work, method) {
  const settings = { method, dim: 300, window: 5, epochs: 1, minCount: 1, threads };
  const { seconds, megabytes } = await train('ours', await generatedCorpus(PAPER_VOCABULARY), settings);
  report({ work, unit: 's', ours: seconds });
  report({ work, unit: 'MB', ours: megabytes });
}

export default async function embeddings(bench) {
  const attempt = (measurement, work, run) => bench.wanted(work) && measurement(bench, work, run);
  const runs = LANGUAGES.flatMap((language) =>
    Object.keys(METHODS).map((method) => ({ language, method, threads: bench.threads })),
  );
  for (const size of Object.keys(SIZES)) {
    for (const run of runs)
      await attempt(speed, `speed ${size} ${run.language} ${run.method}`, { ...run, size });
  }
  for (const run of runs)
    await attempt(quality, `quality ${run.language} ${run.method}`, { ...run, size: '100d' });
  for (const method of ['word2vec', 'fasttext', 'glove'])
    await attempt(paperSize, `2.1M words × 300, ${method}`, method);
}
