import { expect, test } from '@jest/globals';
import { mkdirSync, writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { asCsv, topicExamples } from '../../../../tools/jest/topics.js';
import { studySchema } from '../study/schema.js';
import { readFold } from './fold.js';
import { splitData } from './split-data.js';

const path = scratchFolder();
const file = (name, content) => (writeFileSync(path(name), content), [{ path: path(name), hash: name }]);
const EXAMPLES = [...topicExamples(59), { text: 'a lone violin', label: 'music' }];
const train = file('train.csv', asCsv(EXAMPLES));
const other = file('other.csv', asCsv(topicExamples(12, 2)));

let made = 0;
async function split(settings, files = {}) {
  const folder = path(`step-${made++}`);
  mkdirSync(folder);
  const data = studySchema.shape.data.parse({ train: 'train.csv', ...settings });
  const summary = await splitData({ ...data, train, ...files }, { folder, control: {} });
  return {
    ...summary,
    first: await readFold({ path: folder }, 0),
    final: await readFold({ path: folder }, 'final'),
  };
}
const textsOf = (...parts) =>
  parts
    .flat()
    .map(({ text }) => text)
    .sort();

test('the final rows are all that is not test data, but for a given validation file and a limit', async () => {
  const { first, final } = await split({});
  expect(textsOf(final.train)).toEqual(textsOf(first.train, first.valid));
  expect([final.valid, final.test]).toEqual([[], first.test]);

  const folded = await split({ folds: 3 }, { valid: other });
  expect(textsOf(folded.final.train)).toEqual(textsOf(EXAMPLES));
  expect([folded.final.valid.length, folded.final.test.length]).toEqual([12, 0]);

  const given = await split({}, { valid: other });
  expect(given.final).toEqual(given.first);
  expect((await split({ folds: 3, limit: { train: 10 } })).finalTrain).toBe(10);
});

test.each([{}, { folds: 3 }, { limit: { train: 5 } }])(
  'a label with one text is learnt and not scored, with %j',
  async (settings) => {
    const { first, unscored } = await split(settings);
    expect(textsOf(first.train)).toContain('a lone violin');
    expect(unscored).toEqual({ valid: ['music'], test: ['music'] });
  },
);

test('relabel may name only labels that some file has', async () => {
  await expect(split({ relabel: { sprot: 'games' } })).rejects.toThrow(/"sprot".*The labels are .*"sport"/s);
  const test = file('test.csv', asCsv([...topicExamples(6, 3), { text: 'so so', label: 'neutral' }]));
  const { labels, folds } = await split({ relabel: { Sport: 'games', neutral: null } }, { test });
  expect([labels, folds[0].test]).toEqual([['food', 'games', 'music', 'weather'], 6]);
});

test('split and encoding choose the rows and how they are read', async () => {
  const rows = EXAMPLES.map(({ text, label }, row) => `${text} café,${label},${row < 45 ? 'train' : 'test'}`);
  const parts = file(
    'parts.csv',
    Buffer.from(['text,label,split', ...rows.slice(0, -1)].join('\n'), 'latin1'),
  );
  const { final } = await split({ split: 'train', encoding: 'windows-1251' }, { train: parts, test: parts });
  expect([final.train.length, final.test.length]).toEqual([45, 14]);
  expect(final.train[0].text).toMatch(/cafй$/);
});
