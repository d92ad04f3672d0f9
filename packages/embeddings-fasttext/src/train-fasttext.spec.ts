import { Random } from '@covtinet/core';
import { similarity } from '@covtinet/embeddings-core';
import { describe, expect, test } from '@jest/globals';
import { numbersOf, texts, trainerContract } from '../../../tools/jest/trainer-contract.js';
import { trainFastText } from './index.js';

describe.each(['skipgram', 'cbow'])('%s', (architecture) =>
  trainerContract(trainFastText, { architecture, sample: 0 }),
);

test('an unseen word lies near the word that it is built on', async () => {
  const vectors = await trainFastText({ texts }, { dim: 18, sample: 0, threads: 1 });
  expect(similarity(vectors, 'monsoons', 'monsoon')).toBeGreaterThan(0.9);
  expect(similarity(vectors, 'monsoons', 'rain')).toBeGreaterThan(similarity(vectors, 'monsoons', 'curry'));
});

test.each([
  ['one word', (line) => `coronavirus${line % 10}`],
  ['like words', (_, random) => `coronavirusoutbreak${random.below(3000)}`],
  ['words that repeat their n-grams', (_, random) => 'ha'.repeat(3 + random.below(30)) + random.below(30)],
])('runs of %s do not make it diverge', async (_, spell) => {
  const random = new Random(1);
  const spam = Array.from({ length: 100 }, (_, line) =>
    Array.from({ length: 100 }, () => spell(line, random)).join(' '),
  );
  const options = { dim: 50, window: 12, epochs: 10, minCount: 1, sample: 0, threads: 1 };
  const vectors = await trainFastText({ texts: [...texts.slice(0, 500), ...spam] }, options);
  expect(numbersOf(vectors).filter((value) => Math.abs(value) > 10)).toEqual([]);
});
