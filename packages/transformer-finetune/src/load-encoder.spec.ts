import { beforeAll, expect, test } from '@jest/globals';
import { writeSafetensors } from '@covtinet/core/node';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { tinyCheckpoint } from '../../../tools/jest/tiny-checkpoint.js';
import { encode, loadEncoder } from './load-encoder.js';

const path = scratchFolder();
const TEXTS = ['rain', 'the goal and the storm and the coach', ''];
let folders = 0;

beforeAll(() => tinyCheckpoint(path('tiny')));

/** The tiny encoder as a sentence-transformers model with these later `modules`, each in the folder of its name. */
function sentenceModel(modules, files) {
  const folder = String(folders++);
  cpSync(path('tiny'), path(folder), { recursive: true });
  const listed = ['Transformer', ...modules].map((type, at) => ({
    path: at ? type : '',
    type: `sentence_transformers.models.${type}`,
  }));
  for (const [name, json] of Object.entries({ 'modules.json': listed, ...files })) {
    mkdirSync(dirname(path(folder, name)), { recursive: true });
    writeFileSync(path(folder, name), JSON.stringify(json));
  }
  return path(folder);
}
const near = (vector) => Array.from(vector, (value) => expect.closeTo(value, 5));

test("a model's own pooling, dense layer and normalisation are applied in turn", async () => {
  const encoder = sentenceModel(['Pooling', 'Dense', 'Normalize'], {
    'Pooling/config.json': { pooling_mode_cls_token: true, pooling_mode_mean_tokens: true },
    'Dense/config.json': { out_features: 2, activation_function: 'torch.nn.modules.activation.Tanh' },
  });
  // The outputs read the first number of the first token's state, and the second of the mean.
  const matrix = new Float32Array(128).fill(1, 0, 1).fill(2, 97, 98);
  await writeSafetensors(`${encoder}/Dense/model.safetensors`, {
    'linear.weight': { shape: [2, 64], data: matrix },
    'linear.bias': { shape: [2], data: Float32Array.of(0.5, 0) },
  });
  const means = await encode(TEXTS, { encoder: path('tiny') });
  const firsts = await encode(TEXTS, {
    encoder: sentenceModel(['Pooling'], { 'Pooling/config.json': { pooling_mode: 'cls' } }),
  });
  expect([...firsts[1]]).not.toEqual(near(means[1]));
  (await encode(TEXTS, { encoder })).forEach((vector, text) => {
    const dense = [Math.tanh(firsts[text][0] + 0.5), Math.tanh(2 * means[text][1])];
    expect([...vector]).toEqual(near(dense.map((value) => value / Math.hypot(...dense))));
  });
});

test("texts get the model's prompt, and are cut at its length with a note", async () => {
  await using encoder = await loadEncoder({
    encoder: sentenceModel(['Pooling'], {
      'Pooling/config.json': {},
      'sentence_bert_config.json': { max_seq_length: 5 },
      'config_sentence_transformers.json': { prompts: { query: 'storm ' }, default_prompt_name: 'query' },
    }),
  });
  const notes = [];
  const [, cut] = await encoder.encode(TEXTS, {
    onProgress: ({ message }) => message && notes.push(message),
  });
  expect([...cut]).toEqual(near((await encode(['storm the goal'], { encoder: path('tiny') }))[0]));
  expect([encoder.size, notes]).toEqual([32, ['1 of 3 texts were cut at 5 tokens.']]);
});

test.each([
  [['Pooling', 'LSTM'], { 'Pooling/config.json': {} }, /module LSTM is not supported/],
  [
    ['Pooling'],
    { 'Pooling/config.json': { pooling_mode_lasttoken: true } },
    /Pooling\/config.json .* not supported/,
  ],
  [['Pooling'], {}, /has no Pooling\/config.json/],
  [[], {}, /Transformer and a Pooling module/],
])('the modules %j with %j are refused', async (modules, files, message) => {
  await expect(loadEncoder({ encoder: sentenceModel(modules, files) })).rejects.toThrow(message);
});
