import { beforeAll, expect, test } from '@jest/globals';
import { prepareTask } from '@covtinet/classifiers-core';
import { Random } from '@covtinet/core';
import { openBackend } from '@covtinet/tensor';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { tinyCheckpoint } from '../../../../tools/jest/tiny-checkpoint.js';
import { topicExamples } from '../../../../tools/jest/topics.js';
import { packEncoder } from '../checkpoint/pack-encoder.js';
import { thinned, tokensOf } from '../encoder/tokens.js';
import { tuneEncoder } from '../train/tune-encoder.js';
import { openEncoder } from './open-encoder.js';
import { readLowerLayers } from './split-encoder.js';
import { isWorthLanes } from './vector-program.js';

const path = scratchFolder();
const backend = await openBackend({ device: 'cpu', threads: 1 });
const layers = [1, 2];
let packed, encoder;

beforeAll(async () => {
  packed = await packEncoder((await tinyCheckpoint(path('tiny'))).model, { int8: false });
  encoder = await openEncoder(packed, backend);
});

const tokenized = (texts) => texts.map((text) => tokensOf(encoder.tokenize(text).ids));
const gap = (a, b) => a.reduce((most, value, at) => Math.max(most, Math.abs(value - b[at])), 0);

test('upper layers that are tuned on kept states give what the whole tuned encoder gives', async () => {
  const task = prepareTask({ examples: topicExamples(60) }, { seed: 1, validFraction: 0 });
  const { texts } = task.train;
  const tokens = tokenized(texts);
  const readUpper = await readLowerLayers(packed, tokens, { freeze: 1, layers, backend }, {});
  const before = await readUpper(packed);
  expect(gap(await encoder.encode(texts, { layers }), before)).toBeLessThan(1e-5);

  const vectors = texts.map((_, text) => before.slice(64 * text + 32, 64 * text + 64));
  const tuning = { texts: tokens, vectors, freeze: 1, tokenShare: 0.5, epochs: 2, seed: 1 };
  const tuned = await tuneEncoder(packed, task, tuning, { engine: { backend: async () => backend } });
  const after = await readUpper(tuned);
  expect(gap(before, after)).toBeGreaterThan(0.01);
  expect(gap(await (await openEncoder(tuned, backend)).encode(texts, { layers }), after)).toBeLessThan(1e-5);
});

test('texts that are spread over copies of the encoder get the same vectors, and can be stopped', async () => {
  const texts = topicExamples(1200).map(({ text }) => `${text} ${text} ${text}`);
  expect(isWorthLanes(tokenized(texts))).toBe(true);
  const spread = await openEncoder(packed, await openBackend({ device: 'cpu', threads: 2 }), {
    maySpread: true,
  });
  const stop = new AbortController();
  const stopped = spread.encode(texts, { signal: stop.signal, onProgress: () => stop.abort() });
  await expect(stopped).rejects.toMatchObject({ name: 'AbortError' });
  expect(await spread.encode(texts).finally(spread.dispose)).toEqual(await encoder.encode(texts));
});

test('a thinned text keeps its first token, and the order and states of a share of the rest', () => {
  const ids = Int32Array.from({ length: 40 }, (_, at) => at);
  const text = { ...tokensOf(ids), states: Float32Array.from([...ids].flatMap((id) => [id, -id])) };
  const part = thinned(text, 0.5, new Random(1));
  expect([part.length, new Set(part.ids).size, part.ids[0]]).toEqual([20, 20, 0]);
  expect(part.ids).toEqual(part.ids.toSorted());
  expect(part.states).toEqual(Float32Array.from([...part.ids].flatMap((id) => [id, -id])));
  expect(thinned(text, 0.5)).toBe(text);
});
