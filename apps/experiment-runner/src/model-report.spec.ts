import { expect, test } from '@jest/globals';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { scoreClassification } from '@covtinet/metrics';
import { covtinet } from '../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { noisyExamples } from '../../../tools/jest/study.js';
import { asCsv } from '../../../tools/jest/topics.js';
import { describeScores } from './describe-scores.js';

const path = scratchFolder();
const examples = noisyExamples(60);
writeFileSync(path('data.csv'), asCsv(examples));
writeFileSync(path('test.csv'), asCsv(noisyExamples(44, 2)));
const run = (line) => covtinet([...line.split(' '), '--threads', '1', '--json'], { cwd: path() });
const read = (name) => readFileSync(path(name), 'utf8');
const TRAIN = 'train data.csv --model naive-bayes';

test('train and evaluate write the same page, which opens with the result, the model and its use', () => {
  const { test: scores } = JSON.parse(run(`${TRAIN} --test test.csv --out model --report`).stdout);
  expect(run('evaluate model test.csv --report pages').status).toBe(0);
  const page = read('report.html');
  expect(read('pages/report.html')).toBe(page);
  const opening = page.slice(page.indexOf('</h1>'), page.indexOf('<nav>'));
  expect(opening).toContain(
    `On 44 test texts, its macro-F1 is ${(100 * scores.macroF1).toFixed(1)}% (95% interval`,
  );
  expect(opening).toContain('npx covtinet predict model new.csv');
});

test('--folds writes each text’s out-of-fold prediction, in the order of the data', () => {
  const { crossValidation } = JSON.parse(
    run(`${TRAIN} --folds 2 --out folded --predictions folds.jsonl`).stdout,
  );
  const rows = read('folds.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(rows).toMatchObject(examples);
  const first = rows.filter(({ fold }) => fold === 1);
  expect(first.filter((row) => row.label === row.predicted_label).length / first.length).toBe(
    crossValidation.folds[0].accuracy,
  );
  const refused = run(`${TRAIN} --folds 2 --out other --predictions data.csv --force`);
  expect([refused.status, existsSync(path('other'))]).toEqual([2, false]);
});

test('with no test texts, the report has a first model’s score, and the saved one learns from all', () => {
  const { training, test: scores } = JSON.parse(run(`${TRAIN} --out whole --report whole.html`).stdout);
  expect([training.trainedOn, scores]).toEqual([60, undefined]);
  expect(read('whole.html')).toMatch(/On 1\d test texts[^]*those of a first model/);
});

test('with 1,000 labels, the terminal gets the worst few', () => {
  const labels = Array.from({ length: 1000 }, (_, at) => `label ${at}`);
  const shown = describeScores({
    ...scoreClassification(labels, labels.with(777, labels[0])),
    calibrationError: 0,
  });
  expect(shown.split('\n').length).toBeLessThan(40);
  expect(shown).toContain('label 777');
});
