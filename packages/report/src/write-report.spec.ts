import { expect, test } from '@jest/globals';
import { analyzeOpinion } from '@covtinet/opinion-analysis';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { checkModelReport, writeModelReport, writeOpinionReport, writeStudyReport } from './index.js';

const path = scratchFolder();
const read = (...parts) => readFileSync(path(...parts), 'utf8');
const rowsOf = (...parts) =>
  read(...parts)
    .trim()
    .split(/\r?\n/)
    .slice(1);
const wordsOf = (svg) => Array.from(svg.matchAll(/<text[^>]*>([^<]+)</g), ([, words]) => words);

// Releases wrote these files, from the bundled sample. Never write them again.
const released = (name) =>
  JSON.parse(readFileSync(new URL(`../fixtures/${name}/results.json`, import.meta.url), 'utf8'));

test('the results of the first release give their whole report', async () => {
  const results = released('format-1');
  await writeStudyReport(results, path('old'));
  const page = read('old/report.html');
  expect(page).toContain('Its test accuracy is 75.0% (95% interval 60.4 to 85.5)');
  expect(page).toContain('McNemar');
  expect(page).not.toMatch(/\b(undefined|NaN)\b/);
  for (const [piece] of results.errors[0].answers[0].explanation) expect(page).toContain(piece.trim());
  expect(rowsOf('old/report/tables/leaderboard.csv')).toEqual([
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
  expect(readdirSync(path('old/report/charts'))).toEqual(
    expect.arrayContaining(['test-accuracy-with-its-interval.svg', 'confusion-svm.svg']),
  );
});

test('so do those with folds, seeds and opinions, and compiling the tables does not block the next report', async () => {
  const results = released('format-1-folds');
  mkdirSync(path('folds/model'), { recursive: true });
  await writeStudyReport(results, path('folds'));
  writeFileSync(path('folds/report/tables.pdf'), '');
  await writeStudyReport(results, path('folds'));
  const page = read('folds/report.html');
  expect(page).not.toMatch(/\b(undefined|NaN)\b/);
  for (const words of [
    'and so in one fold',
    'cases: new each month',
    'Sentiment: টিকা',
    `The model is in ${path('folds/model')}`,
  ])
    expect(page).toContain(words);

  // A label's recall is over both folds' texts and both seeds, and the caption says so.
  const { name, runs } = results.models[0];
  const [label] = runs[0].test.labels;
  const total = (count) => runs.reduce((sum, { test }) => sum + count(test.confusion[0]), 0);
  const texts = total(([right, wrong]) => right + wrong);
  const row = rowsOf('folds/report/tables/scores-by-label.csv')[0].split(',');
  expect(row).toEqual([
    name,
    label,
    row[2],
    ((100 * total(([right]) => right)) / texts).toFixed(1),
    row[4],
    `${texts / 2}`,
  ]);
  expect(page).toContain('taken together, as a mean over 2 seeds');
});

/** Writes the report on answers of `[expected, scores]`, by a model that is never asked again. */
async function reportOn(name, model, answers) {
  const examples = answers.map(([expected], at) => ({ text: `text ${at}`, ...expected }));
  const parts = [{ examples, predictions: answers.map(([, prediction]) => prediction) }];
  await writeModelReport({ kind: 'svm', ...model }, { by: 'trial', parts }, path(name), {
    source: 'my model',
    data: ['a.csv'],
  });
  return read(name, 'report.html');
}

test('a multi-label error shows the probability of the label at fault', async () => {
  const model = { labels: ['joy', 'fear'], multiLabel: { thresholds: [0.5, 0.5] } };
  const answer = (labels, fear) => ({ label: 'joy', labels, scores: { joy: 0.99, fear } });
  const page = await reportOn('multi', model, [
    [{ labels: ['joy'] }, answer(['joy', 'fear'], 0.7)],
    [{ labels: ['joy', 'fear'] }, answer(['joy'], 0.03)],
  ]);
  expect(page).toContain('1. Missed fear (probability 3.0%)');
  expect(page).toContain('2. Wrongly gave fear (probability 70.0%)');
  expect(page).toContain('its micro-F1 is 66.7%');
  expect(page).toContain('npx covtinet predict &apos;my model&apos; new.csv');
});

test('a majority’s score is not called a probability', async () => {
  const model = { labels: ['a', 'b'], training: { rule: 'majority' } };
  const page = await reportOn('vote', model, [[{ label: 'a' }, { label: 'b', scores: { a: 0, b: 1 } }]]);
  expect(page).toContain('a, taken for b (share of the votes 100.0%)');
});

test('with 40 long labels, the figure has the 20 most confused, each under a name of its own', async () => {
  const labels = Array.from(
    { length: 40 },
    (_, at) => `a question about the card, number ${at}, that was declined`,
  );
  const answers = labels.map((label, at) => {
    const given = labels[at === 39 ? 38 : at];
    return [{ label }, { label: given, scores: { [given]: 1 } }];
  });
  await reportOn('many', { labels }, answers);
  const names = new Set(
    wordsOf(read('many/charts/confusion-svm.svg')).filter((words) => words.includes('…')),
  );
  expect(names.size).toBe(20);
  expect([...names].slice(0, 2)).toEqual([expect.stringContaining('39'), expect.stringContaining('38')]);
  expect(rowsOf('many/tables/confusion-svm.csv')).toHaveLength(40);
  expect(existsSync(path('many/tables/confusion-svm.tex'))).toBe(false);
});

test('a report replaces only a report, with force, and never lies in the model', async () => {
  writeFileSync(path('mine.html'), '<p>mine');
  await expect(checkModelReport(path('mine.html'), { force: true })).rejects.toThrow(
    'not just an earlier output',
  );
  await expect(checkModelReport(path('multi/report.html'))).rejects.toThrow('`force`');
  await checkModelReport(path('multi/report.html'), { force: true });
  await expect(checkModelReport(path('m/report.html'), { others: [path('m')] })).rejects.toThrow(
    'one in the other',
  );
});

test('an opinion report says what it is of, and what it leaves out', async () => {
  const file = (name, content) => (writeFileSync(path(name), content), path(name));
  const days = (month, count) =>
    Array.from({ length: count }, (_, day) => `${month}-${String(day + 1).padStart(2, '0')}`);
  const dates = ['1970-01-01', '', ...days('2020-03', 31), ...days('2020-04', 10)];
  const tweets = file(
    'tweets.csv',
    `date,text\n${dates.map((date) => `${date},good school\n`.repeat(2)).join('')}`,
  );
  const cases = (name, some) =>
    file(name, `date,place,new cases\n${some.map((day) => `${day},x,1\n`).join('')}`);
  const labels = [...'abcdefgh'];
  const opinion = await analyzeOpinion(tweets, {
    model: {
      kind: 'svm',
      labels,
      predict: async (texts) => texts.map((_, at) => ({ label: labels[at % 8] })),
    },
    aspects: { Schools: ['school'], Parks: ['park'] },
    series: [
      cases('us.csv', dates.slice(2, -5)),
      cases('uk.csv', dates.slice(2)),
      cases('old.csv', days('2019-01', 3)),
    ],
    sample: 43,
  });
  await writeOpinionReport(opinion, path('opinion'), { model: 'my-model' });
  const page = read('opinion/report.html').replaceAll('&quot;', '"');
  for (const words of [
    'sample of 43 of the 86 texts in "tweets.csv"',
    'the model in my-model (svm)',
    'leave out 1 text with no date',
    'No text is about "Parks"',
    'not mostly numbers: "place"',
    '"new cases (old.csv)" is left out',
    'new cases (us.csv) has only part of the month: 2020-04 (days 1 to 5)',
    'No text is dated between 1970-01 and 2020-03',
    'the 6 commonest of 8 labels',
  ])
    expect(page).toContain(words);
  expect(
    rowsOf('opinion/tables/sentiment-by-month.csv').map((row) => row.split(',').slice(0, 3).join()),
  ).toEqual(['1970-01,1 to 1,1', '2020-03,,31', '2020-04,1 to 10,10']);
  expect(wordsOf(read('opinion/charts/new-cases-uk-csv-new-each-month.svg'))).toContain('2020-04*');
});

test('every label has its word cloud', async () => {
  const results = released('format-1');
  results.data.markers = Object.fromEntries(
    Array.from({ length: 13 }, (_, at) => [`l${at}`, [[`word${at}`, 1]]]),
  );
  await writeStudyReport({ ...results, models: [], errors: [] }, path('clouds'));
  expect(read('clouds/report.html')).toContain('word12');
});
