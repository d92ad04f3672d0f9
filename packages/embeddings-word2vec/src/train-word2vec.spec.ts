import { describe, expect, test } from '@jest/globals';
import { texts, trainerContract } from '../../../tools/jest/trainer-contract.js';
import { trainWord2Vec } from './index.js';

describe.each([
  { architecture: 'skipgram', negative: 5 },
  { architecture: 'cbow', negative: 8 },
])('$architecture', (options) => trainerContract(trainWord2Vec, { sample: 0, ...options }));

test('a rate that makes training diverge is an error', async () => {
  const run = trainWord2Vec({ texts }, { learningRate: 10, sample: 0 });
  await expect(run).rejects.toMatchObject({ code: 'diverged' });
});
