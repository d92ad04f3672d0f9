import { encodeCorpus, withSpillFile } from '@covtinet/embeddings-core/training';
import { readAt } from '@covtinet/embeddings-core/training/worker';
import { expect, test } from '@jest/globals';
import { Random } from '@covtinet/core';
import { trainerContract } from '../../../tools/jest/trainer-contract.js';
import { countPairs, planCounting } from './count-pairs.js';
import { trainGlove } from './index.js';
import { finishedRecords, PairCounter } from './pair-counter.js';

trainerContract(trainGlove, { xMax: 100 });

/** X as the paper defines it: each word adds 1/distance for each word on either side of it. */
function plainCounts(sentences, window) {
  const counts = new Map();
  for (const words of sentences) {
    words.forEach((word, at) =>
      words.forEach((other, place) => {
        const [distance, pair] = [Math.abs(at - place), `${word} ${other}`];
        if (distance > 0 && distance <= window) counts.set(pair, (counts.get(pair) ?? 0) + 1 / distance);
      }),
    );
  }
  return counts;
}

test.each([1e6, 1e9])('co-occurrences are exact with %i bytes to count them in', async (memory) => {
  const random = new Random(memory);
  const sentences = Array.from({ length: 1000 }, () =>
    Array.from({ length: random.below(60) }, () => `w${Math.floor(3000 ** random.next())}`),
  );
  const window = 4;
  const corpus = await encodeCorpus({ sentences }, { minCount: 1 });
  const records = await withSpillFile((runsFile) =>
    withSpillFile(async (recordsFile) => {
      const job = {
        ...{ corpusFile: corpus.file, runsFile, recordsFile, used: new BigInt64Array(2) },
        ...{ window, xMax: 10, alpha: 0.75, seed: 1 },
        ...planCounting(corpus.tokens, { window, memory, threads: 2 }),
      };
      const counter = new PairCounter(job);
      const run = async ({ tasks, onResult = (result) => result }) => {
        for (const { name, input } of tasks) onResult(counter[name](input));
      };
      await countPairs(run, corpus, job);
      const all = new Int32Array(4 * finishedRecords(job));
      readAt(recordsFile, all, 0);
      return all;
    }),
  );
  await corpus.dispose();

  const [expected, floats] = [plainCounts(sentences, window), new Float32Array(records.buffer)];
  const seen = new Set();
  let worst = 0;
  for (let at = 0; at < records.length; at += 4) {
    const [a, b] = [corpus.words[records[at]], corpus.words[records[at + 1]]];
    const count = expected.get(`${a} ${b}`);
    const weight = Math.min(1, count / 10) ** 0.75;
    worst = Math.max(worst, Math.abs(floats[at + 2] - Math.log(count)), Math.abs(floats[at + 3] - weight));
    seen.add(`${a} ${b}`).add(`${b} ${a}`);
  }
  expect(worst).toBeLessThan(1e-5);
  expect(seen.size).toBe(expected.size);
});
