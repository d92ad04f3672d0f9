import { predictionOf, Random } from '@covtinet/core';
import { expect, test } from '@jest/globals';
import { writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { suggest, suggestFiles } from './index.js';

const path = scratchFolder();

function modelOf(scoresOf, multiLabel = undefined) {
  const model = {
    labels: ['a', 'b'],
    multiLabel,
    predict: async (texts) => texts.map((text) => predictionOf(scoresOf(text), model)),
  };
  return model;
}

const unsure = modelOf(() => [0.5, 0.5]);
const textsOf = (suggestions) => suggestions.map(({ text }) => text);

test('takes one text of each uncertain theme, and not the near copies of the most uncertain', async () => {
  const themes = {
    'monsoon flood warning': 0.5,
    'lentil curry recipe': 0.55,
    'striker scores twice': 0.6,
    'bank holiday': 0.99,
  };
  const texts = Object.keys(themes).flatMap((theme) => [1, 2, 3, 4, 5, 6].map((copy) => `${theme} ${copy}`));
  const model = modelOf((text) => [themes[text.slice(0, -2)], 1 - themes[text.slice(0, -2)]]);
  const found = await suggest(model, texts, { count: 3 });
  expect(found.map(({ text }) => text.slice(0, -2))).toEqual(Object.keys(themes).slice(0, 3));
  expect(found.map(({ row }) => texts[row - 1])).toEqual(textsOf(found));
});

test("with several labels a text, doubt is nearness to a label's threshold", async () => {
  const model = modelOf((text) => (text === 'near' ? [0.21, 0.99] : [0.5, 0.5]), {
    thresholds: [0.2, 0.2],
    atLeastOne: false,
  });
  expect(textsOf(await suggest(model, ['half', 'near'], { count: 1 }))).toEqual(['near']);
});

test('leaves out empty, repeated and labelled texts, however they are spelt', async () => {
  const found = await suggest(unsure, ['One!', ' ', 'two', 'TWO.', '😀', 'three'], { labelled: ['one'] });
  expect(found.map(({ row }) => row).sort()).toEqual([3, 5, 6]);
  expect(await suggest(unsure, ['one'], { labelled: ['one'] })).toEqual([]);
});

test('a long shortlist still gives the count, each text once', async () => {
  const random = new Random(1);
  const texts = Array.from({ length: 1300 }, (_, row) => `${row}`);
  const model = modelOf(() => [random.next(), random.next()]);
  expect(new Set(textsOf(await suggest(model, texts, { count: 217 }))).size).toBe(217);
});

test("a pool's rows that have a label are left out, unless all have one", async () => {
  writeFileSync(path('some.csv'), 'text,label,tags\n"red\nfox",a,\nblue jay,,bird\ngreen frog,,\n');
  writeFileSync(path('all.csv'), 'text,label\nred fox,a\nblue jay,b\n');
  writeFileSync(path('done.txt'), 'green frog\n');
  const { suggestions } = await suggestFiles(unsure, path('some.csv'), { labelled: path('done.txt') });
  expect(suggestions).toMatchObject([{ text: 'blue jay', row: 2, line: 4 }]);
  expect((await suggestFiles(unsure, path('all.csv'))).suggestions).toHaveLength(2);
});
