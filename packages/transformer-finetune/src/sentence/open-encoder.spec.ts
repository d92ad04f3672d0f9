import { beforeAll, expect, test } from '@jest/globals';
import { readSafetensors, writeSafetensors } from '@covtinet/core/node';
import { openBackend } from '@covtinet/tensor';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { tinyCheckpoint, twoScriptWords } from '../../../../tools/jest/tiny-checkpoint.js';
import { topicExamples } from '../../../../tools/jest/topics.js';
import { packEncoder } from '../checkpoint/pack-encoder.js';
import { openEncoder } from './open-encoder.js';
import { inEightBits } from './packed-encoder.js';

const path = scratchFolder();
const backend = await openBackend({ device: 'cpu', threads: 1 });
const TEXTS = ['', ...topicExamples(40).map(({ text }, at) => text.repeat(1 + (at % 3)))];
const WIDTH = 256;
let wide;

beforeAll(async () => {
  wide = await tinyCheckpoint(path('wide'), { width: WIDTH });
});

async function vectors(packed, texts, options) {
  const encoder = await openEncoder(packed, backend);
  const all = await encoder.encode(texts, options).finally(encoder.dispose);
  return Array.from({ length: all.length / encoder.width }, (_, at) => [
    ...all.subarray(at * encoder.width, (at + 1) * encoder.width),
  ]);
}
const dot = (a, b) => a.reduce((total, value, at) => total + value * b[at], 0);
const distance = (a, b) => Math.hypot(...a.map((value, at) => value - b[at])) / Math.sqrt(dot(a, a));

test("layer 0 is the mean of the tokens' normalised embeddings", async () => {
  const packed = await packEncoder(wide.model, { int8: false });
  const { ids } = (await openEncoder(packed, backend)).tokenize(TEXTS[1]);
  const at = (table, row, column) =>
    wide.weights[`bert.embeddings.${table}_embeddings.weight`].data[row * WIDTH + column];
  const bias = wide.weights['bert.embeddings.LayerNorm.bias'].data;
  const expected = [...bias];
  ids.forEach((id, position) => {
    const sums = expected.map(
      (_, column) => at('word', id, column) + at('position', position, column) + at('token_type', 0, column),
    );
    const centred = sums.map((value) => value - sums.reduce((a, b) => a + b) / WIDTH);
    centred.forEach(
      (value, column) => (expected[column] += value / Math.sqrt(dot(centred, centred) / WIDTH) / ids.length),
    );
  });
  // The first text is longer, so this one is padded, and the layers come in the order asked for.
  const [, , top, bottom] = await vectors(packed, [TEXTS[2], TEXTS[1]], { layers: [2, 0] });
  expect(distance(expected, bottom)).toBeLessThan(1e-5);
  expect(distance((await vectors(packed, [TEXTS[1]]))[0], top)).toBeLessThan(1e-5);
  expect(distance(top, bottom)).toBeGreaterThan(0.1);
});

test('in 8 bits a saved encoder is near the floats, and a text gets the same vector alone', async () => {
  const packed = await packEncoder(wide.model);
  const parts = {};
  for (const [name, arrays] of Object.entries(packed.parts)) {
    await writeSafetensors(path(name), arrays);
    parts[name] = (await readSafetensors(path(name), { shared: true })).arrays;
  }
  expect(parts.encoder['bert.encoder.layer.0.output.dense.weight'].data.byteLength).toBe(WIDTH * WIDTH);
  const saved = { settings: JSON.parse(JSON.stringify(packed.settings)), parts };
  const rounded = await vectors(saved, TEXTS);
  const exact = await vectors(await packEncoder(wide.model, { int8: false }), TEXTS);
  expect(Math.max(...exact.map((vector, text) => distance(vector, rounded[text])))).toBeLessThan(0.02);
  for (const text of [0, 1, 17])
    expect(distance((await vectors(saved, [TEXTS[text]]))[0], rounded[text])).toBeLessThan(1e-5);
});

test("tuned weights replace the encoder's, and a head's are left out", async () => {
  const floats = await packEncoder(wide.model, { int8: false });
  const name = 'bert.encoder.layer.1.output.LayerNorm';
  const filled = (value) => ({ shape: [WIDTH], data: new Float32Array(WIDTH).fill(value) });
  const tuned = inEightBits(floats, {
    [`${name}.weight`]: filled(0),
    [`${name}.bias`]: filled(2),
    head: filled(1),
  });
  expect(tuned.parts.encoder.head).toBeUndefined();
  expect(await vectors(tuned, [''])).toEqual([Array(WIDTH).fill(2)]);
});

test("with texts, only their script's rows are kept, and unseen text in it gets the same vectors", async () => {
  const { bengali, greek } = twoScriptWords();
  const { model } = await tinyCheckpoint(path('two'), { words: [...greek, ...bengali, '7', '!'] });
  const pruned = await packEncoder(model, { texts: [bengali[0]], int8: false });
  expect(pruned.parts.encoder['bert.embeddings.word_embeddings.weight'].shape).toEqual([
    5 + bengali.length + 2,
    32,
  ]);
  const unseen = [`${bengali[9]} 7 ${bengali.at(-1)}!`];
  expect(await vectors(pruned, unseen)).toEqual(
    await vectors(await packEncoder(model, { int8: false }), unseen),
  );
});

test('a layer that the encoder lacks is refused, and a signal stops the work', async () => {
  const packed = await packEncoder(wide.model);
  await expect(vectors(packed, TEXTS, { layers: [3] })).rejects.toThrow(/layers of this encoder are 0 to 2/);
  await expect(vectors(packed, TEXTS, { signal: AbortSignal.abort(new Error('enough')) })).rejects.toThrow(
    'enough',
  );
});
