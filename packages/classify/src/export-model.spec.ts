import { beforeAll, expect, test } from '@jest/globals';
import { pipeline } from '@huggingface/transformers';
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import ort from 'onnxruntime-node';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { tinyCheckpoint } from '../../../tools/jest/tiny-checkpoint.js';
import { topicExamples } from '../../../tools/jest/topics.js';
import { exportModel, load, train } from './index.js';

const path = scratchFolder();
const examples = topicExamples(90);
const texts = ['rain', 'the goal of the striker and the new coach', 'rice goalkeepers'];

async function saved(name, options) {
  // With validation texts the model is calibrated, which its export must be too.
  const model = await train(examples, { valid: topicExamples(9, 2), epochs: 2, threads: 1, ...options });
  await model.save(path(name));
  await model.dispose();
}

async function scoresOf(name, options, some = texts) {
  const model = await load(path(name), options);
  return (await model.predict(some).finally(() => model.dispose())).map(({ scores }) => scores);
}

beforeAll(async () => {
  await saved('transformer', {
    model: (await tinyCheckpoint(path('tiny'), { width: 256 })).model,
    learningRate: 2e-4,
  });
  await saved('covtinet', { model: 'covtinet', dim: 16, embeddingEpochs: 2 });
  for (const int8 of [false, true])
    await exportModel(path('transformer'), path(`onnx-${int8}`), { format: 'onnx', int8 });
});

test.each([
  ['onnx-false', undefined, false],
  ['onnx-false', 'q8', true],
  ['onnx-true', undefined, true],
  ['onnx-true', 'fp32', true],
])(
  "transformers.js's pipeline gives a transformer's probabilities (%s, dtype %s)",
  async (folder, dtype, int8) => {
    const classifier = await pipeline('text-classification', path(folder), { dtype, local_files_only: true });
    const [theirs, ours] = [
      await classifier(texts, { top_k: null }),
      await scoresOf('transformer', { int8 }),
    ];
    await classifier.dispose();
    expect(theirs.flat()).toHaveLength(9);
    // The weights are the same, but an activation may round the other way.
    const tolerance = int8 ? 0.005 : 5e-6;
    theirs.forEach((row, text) =>
      row.forEach(({ label, score }) => expect(Math.abs(score - ours[text][label])).toBeLessThan(tolerance)),
    );
  },
);

test('int8 is close to float32, a third of the size, and the same in any batch', async () => {
  const [exact, together, [alone]] = [
    await scoresOf('transformer'),
    await scoresOf('transformer', { int8: true }),
    await scoresOf('transformer', { int8: true }, [texts[0]]),
  ];
  expect(together[0].food).not.toBe(exact[0].food);
  expect(together[0].food).toBeCloseTo(exact[0].food, 1);
  expect(alone.food).toBeCloseTo(together[0].food, 5);
  const [large, small] = [false, true].map(
    (int8) => statSync(path(`onnx-${int8}`, 'onnx', 'model.onnx')).size,
  );
  expect(small).toBeLessThan(large / 3);
});

test("ONNX Runtime gives CovTiNet's probabilities, also for words that are added", async () => {
  writeFileSync(path('words.txt'), texts.join('\n'));
  await exportModel(path('covtinet'), path('words'), { format: 'onnx', words: [path('words.txt')] });
  const [vocabulary, config] = ['vocab.json', 'config.json'].map((file) =>
    JSON.parse(readFileSync(path('words', file))),
  );
  const padded = (valueOf) =>
    new ort.Tensor(
      'int64',
      texts.flatMap((text) =>
        Array.from({ length: 9 }, (_, at) => BigInt(valueOf(text.split(' ')[at] ?? ''))),
      ),
      [3, 9],
    );
  const session = await ort.InferenceSession.create(path('words', 'onnx', 'model.onnx'));
  const { logits } = await session.run({
    input_ids: padded((word) => vocabulary.indexOf(word)),
    attention_mask: padded(Boolean),
  });
  await session.release();
  (await scoresOf('covtinet')).forEach((scores, text) => {
    const odds = [...logits.data.slice(3 * text, 3 * text + 3)].map(Math.exp);
    odds.forEach((odd, label) =>
      expect(odd / (odds[0] + odds[1] + odds[2])).toBeCloseTo(scores[config.id2label[label]], 5),
    );
  });
});

test('an export replaces only an earlier export, and only with force', async () => {
  const again = (out, force) => exportModel(path('transformer'), path(out), { format: 'hf', force });
  await again('hf');
  await expect(again('hf')).rejects.toThrow(/already exists/);
  mkdirSync(path('hf', 'covtinet_model', '__pycache__'));
  writeFileSync(path('hf', 'covtinet_model', '__pycache__', 'text.pyc'), '');
  await again('hf', true);
  writeFileSync(path('hf', 'notes.txt'), 'mine');
  for (const out of ['hf', 'transformer', 'tiny'])
    await expect(again(out, true)).rejects.toThrow(/not just an earlier output/);
  await expect(exportModel(path('covtinet'), path('no'), { format: 'hf' })).rejects.toThrow(
    /Set `format` to onnx/,
  );
});

test('a model that Python could not follow is refused, and still makes a bundle', async () => {
  const japanese = ['東京の天気は雨', '大阪の天気は晴れ', '今日の試合に勝った', '明日の試合は中止'];
  const data = japanese.map((text, row) => ({ text, label: row < 2 ? 'weather' : 'sport' }));
  await using model = await train(data, { model: 'svm' });
  await model.save(path('japanese'));
  const again = (options) => exportModel(path('japanese'), path('out'), options);
  await expect(again({ format: 'onnx' })).rejects.toThrow(/without spaces.*covtinet serve/s);
  await expect(again({ format: 'onnx', int8: true })).rejects.toThrow(/`int8` is for networks/);
  await again({ format: 'bundle' });
  expect(await scoresOf('out', {}, japanese)).toEqual(await scoresOf('japanese', {}, japanese));
});
