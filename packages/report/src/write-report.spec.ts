import { expect, test } from '@jest/globals';
import { readdirSync, readFileSync } from 'node:fs';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { writeStudyReport } from './index.js';

const path = scratchFolder();

// The first release wrote this file, from the bundled sample. Never write it again.
const released = JSON.parse(
  readFileSync(new URL('../fixtures/format-1/results.json', import.meta.url), 'utf8'),
);

test('the results of the first release give their whole report', async () => {
  await writeStudyReport(released, path('old'));
  const page = readFileSync(path('old/report.html'), 'utf8');
  expect(page).toContain('Its test accuracy is 75.0% (60.4 to 85.5).');
  expect(page).not.toMatch(/\b(undefined|NaN)\b/);
  for (const [piece] of released.errors[0].answers[0].explanation) expect(page).toContain(piece.trim());
  expect(
    readFileSync(path('old/report/tables/leaderboard.csv'), 'utf8').trim().split(/\r?\n/).slice(1),
  ).toEqual([
    'svm,78.5,75.0,60.4 to 85.5,74.3,,2,138,',
    'vote,70.8,68.8,54.2 to 81.3,67.0,0.250,4,138,svm; naive-bayes',
    'naive-bayes,62.6,58.3,43.8 to 70.8,56.4,0.008,2,135,',
  ]);
  const tables = [
    'confusion-svm',
    'confusion-vote',
    'scores-by-label',
    'answers-to-error-10',
    'splits',
    'training-texts',
  ];
  expect(readdirSync(path('old/report/tables'))).toEqual(
    expect.arrayContaining(tables.map((name) => `${name}.csv`)),
  );
  expect(readdirSync(path('old/report/charts'))).toEqual(['test-accuracy-with-its-interval.svg']);
});
