import { beforeAll, expect, test } from '@jest/globals';
import { readFileSync, writeFileSync } from 'node:fs';
import { covtinet } from '../../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { asCsv, topicExamples } from '../../../../tools/jest/topics.js';

const path = scratchFolder();
const run = (line) => covtinet([...line.split(' '), '--threads', 1], { cwd: path() });

const FAMILIAR = { text: 'goal match team the coach a league striker of referee stadium', label: 'sport' };
const STRANGE = [
  { text: 'violins play softly', label: 'music' },
  { text: '東京 大阪', label: 'cities' },
];

beforeAll(() => {
  writeFileSync(path('train.csv'), asCsv(topicExamples(150)));
  writeFileSync(path('new.csv'), asCsv([FAMILIAR, ...STRANGE]));
  expect(run('train train.csv --model svm --out model').status).toBe(0);
});

test('--top ranks the likeliest labels, and --abstain declines unfamiliar texts', () => {
  const { stdout } = run('predict model new.csv --top 2 --abstain 0.05 --json');
  const answers = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(answers.map(({ label }) => label)).toEqual(['sport', null, null]);
  expect(answers.map(({ familiarity }) => familiarity >= 0.05)).toEqual([true, false, false]);
  const [{ top, scores }] = answers;
  const ranked = Object.keys(scores).sort((a, b) => scores[b] - scores[a]);
  expect(top.map(({ label }) => label)).toEqual(ranked.slice(0, 2));
});

test('--out has columns for both, and a declined text has no label', () => {
  expect(run('predict model new.csv --top 2 --abstain 0.05 --out out.csv').status).toBe(0);
  const [header, ...rows] = readFileSync(path('out.csv'), 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  expect(header.slice(3, 7)).toEqual(['predicted_label', 'familiarity', 'top_1', 'top_2']);
  expect(rows.map((row) => row[3])).toEqual(['sport', '', '']);
  expect(rows[0][5]).toBe('sport');
});

test('evaluate takes unknown labels as out of scope only with --abstain', () => {
  expect(run('evaluate model new.csv')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not seen in training'),
  });
  expect(JSON.parse(run('evaluate model new.csv --abstain 0.05 --json').stdout)).toMatchObject({
    examples: 1,
    abstention: {
      inScope: { examples: 1, declined: 0 },
      outOfScope: { examples: 2, declined: 2 },
      accuracy: 1,
    },
  });
});
