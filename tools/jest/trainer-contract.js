import { storeLimits } from '@covtinet/embeddings-core/training';
import { afterEach, expect, test } from '@jest/globals';
import { topicExamples, topicGap } from './topics.js';

export const texts = topicExamples(3000).map(({ text }) => text);
export const numbersOf = (vectors) => vectors.words.flatMap((word) => [...vectors.get(word)]);

/** What every word-vector trainer must do. `defaults` are the options that suit the small corpus. */
export function trainerContract(trainer, defaults) {
  const train = (options, corpus = { texts }) =>
    trainer(corpus, { dim: 18, threads: 1, ...defaults, ...options });
  const limits = { ...storeLimits };
  afterEach(() => void Object.assign(storeLimits, limits));

  test.each([1, 2])('words of one topic end up close, on %i threads', async (threads) => {
    expect(topicGap(await train({ threads, dim: 300, epochs: 12 }))).toBeGreaterThan(0.3);
  });

  test('one seed and one thread give the same numbers, and another seed others', async () => {
    const [first, again, other] = await Promise.all([1, 1, 2].map((seed) => train({ seed }).then(numbersOf)));
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
  });

  test('the end of a very long line is trained on', async () => {
    const line = `${'one two three four '.repeat(5000)}${texts.join(' ')}`;
    expect(topicGap(await train({ window: 3, epochs: 12 }, { texts: [line] }))).toBeGreaterThan(0.3);
  });

  test('rows that do not fit in Wasm memory are trained too', async () => {
    const whole = topicGap(await train({ epochs: 12 }));
    Object.assign(storeLimits, { wasmBytes: 0, shardBytes: 1000 });
    // Copies of a row in one window lose some updates. That is common among these 36 words, but not among
    // the rare words that such rows hold in a real job.
    expect(topicGap(await train({ epochs: 12 }))).toBeGreaterThan(0.7 * whole);
  });

  test('a signal stops it', async () => {
    const controller = new AbortController();
    const onProgress = ({ stage }) => stage === 'Training vectors' && controller.abort();
    const run = train({ epochs: 100_000, signal: controller.signal, onProgress });
    await expect(run).rejects.toMatchObject({ name: 'AbortError' });
  });

  test.each([
    [{ texts: [] }, {}, 'is empty'],
    [{ texts: ['each word once'] }, {}, '`minCount`'],
    [{ texts }, { normalize: 'bclean' }, 'leaves no words'],
    [{ texts }, { dim: 0 }, 'dim'],
  ])('refusal %#', (corpus, options, message) => expect(train(options, corpus)).rejects.toThrow(message));
}
