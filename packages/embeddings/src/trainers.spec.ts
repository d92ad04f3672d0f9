import { expect, test } from '@jest/globals';
import { topicExamples } from '../../../tools/jest/topics.js';
import { EMBEDDING_METHODS, VECTOR_TRAINERS } from './index.js';

const texts = topicExamples(100).map(({ text }) => text);

test.each(EMBEDDING_METHODS)('only fastText covers unseen words: %s', async (method) => {
  const vectors = await VECTOR_TRAINERS[method].train({ texts }, { dim: 4, epochs: 1, threads: 1, seed: -1 });
  expect(vectors.get(`${vectors.words[0]}s`)?.length).toBe(method === 'fasttext' ? 4 : undefined);
});
