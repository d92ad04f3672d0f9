import { expect, test } from '@jest/globals';
import { readManifest } from '@covtinet/core/node';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inRepository } from '../../../tools/jest/sample.js';
import { load, MODEL_NAMES } from './index.js';

const ROOT = inRepository('packages/classify/fixtures');
const FIXTURES = readdirSync(ROOT).flatMap((format) =>
  readdirSync(join(ROOT, format))
    .filter((name) => !name.endsWith('.json'))
    .map((name) => join(format, name)),
);

test.each(FIXTURES)('%s predicts as it did when it was saved', async (name) => {
  const { texts, predictions } = JSON.parse(readFileSync(join(ROOT, `${name}.json`), 'utf8'));
  const model = await load(join(ROOT, name), { device: 'cpu' });
  const found = await model.predict(texts);
  await model.dispose();
  const near = (scores) =>
    Object.fromEntries(Object.entries(scores).map(([label, score]) => [label, expect.closeTo(score, 4)]));
  // Format 1's classic models gave an arbitrary answer for a text with no known feature, and kept no prior.
  const { settings } = JSON.parse(readFileSync(join(ROOT, name, 'model.json'), 'utf8'));
  const isMended = (text) => text === '' && (settings.calibration || name === join('format-1', 'ensemble'));
  for (const [row, saved] of predictions.entries()) {
    const familiarity = saved.familiarity && expect.closeTo(saved.familiarity, 2);
    if (!isMended(texts[row]))
      expect(found[row]).toEqual({ ...saved, familiarity, scores: near(saved.scores) });
    else if (settings.calibration) expect(Object.values(found[row].scores)).toEqual([0.5, 0.5]);
  }
});

test.each(['svm', 'cnn'])(
  'a format 1 %s still cuts a word at its stars, and a newer one does not',
  async (name) => {
    const readsAlike = async (format) => {
      const { texts } = JSON.parse(readFileSync(join(ROOT, format, `${name}.json`), 'utf8'));
      await using model = await load(join(ROOT, format, name), { device: 'cpu', threads: 1 });
      const [spaced, starred] = await model.predict([texts[1], texts[1].replaceAll(' ', '*')]);
      return Math.abs(spaced.scores[spaced.label] - starred.scores[spaced.label]) < 1e-6;
    };
    expect([await readsAlike('format-1'), await readsAlike('format-2')]).toEqual([true, false]);
  },
);

test('every kind of model has a fixture', async () => {
  const manifests = await Promise.all(FIXTURES.map((name) => readManifest(join(ROOT, name))));
  const family = (kind) => (kind === 'auto' ? 'ensemble' : kind.split(':')[0]);
  expect(new Set(manifests.map(({ kind }) => family(kind)))).toEqual(new Set(MODEL_NAMES.map(family)));
});
