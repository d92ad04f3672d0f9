import { expect, test } from '@jest/globals';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { covtinet, launcher } from '../../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { GRID_STUDY, noisyExamples, readResults, writeStudy } from '../../../../tools/jest/study.js';

const path = scratchFolder();
const args = (yaml, out, examples) => [
  'run',
  writeStudy(path, yaml, examples),
  '--out',
  path(out),
  '--threads',
  '1',
  '--jobs',
  '2',
  '--json',
];
function run(yaml, out) {
  const { status, stdout, stderr } = covtinet(args(yaml, out));
  return { status, stderr, ...(stdout && JSON.parse(stdout)) };
}

test('a study runs once, and after a change does only what depends on it', () => {
  const first = run(GRID_STUDY, 'grid');
  expect([first.status, first.failures]).toEqual([0, []]);
  const { models, errors, data, saved } = readResults(path('grid'));
  expect(models.map(({ name }) => name).sort()).toEqual([
    'cnn, glove',
    'cnn, word2vec',
    'svm, cost 0.1',
    'svm, cost 1',
    'vote',
  ]);
  expect(models[0].valid).toBe(Math.max(...models.map(({ valid }) => valid)));
  expect(errors[0].answers).toHaveLength(5);
  expect(errors[0].answers[0].explanation.map(([piece]) => piece).join('')).toBe(errors[0].text);
  expect(readFileSync(path('grid/report/tables/leaderboard.csv'), 'utf8')).toContain(first.winner);

  // The saved model learnt from the validation texts too, and has the score that the results give it.
  expect(saved).toMatchObject({ refitted: true, examples: data.folds[0].train + data.folds[0].valid });
  const [fold] = readdirSync(path('grid/steps'), { recursive: true }).filter((name) =>
    name.endsWith('fold-0.json'),
  );
  const { test: examples } = JSON.parse(readFileSync(path('grid/steps', fold), 'utf8'));
  expect(examples).toHaveLength(data.folds[0].test);
  writeFileSync(path('test.json'), JSON.stringify(examples));
  expect(
    JSON.parse(covtinet(['evaluate', path('grid/model'), path('test.json'), '--json']).stdout).accuracy,
  ).toBe(saved.test.accuracy);

  expect(run(GRID_STUDY, 'grid')).toMatchObject({ performed: [], test: first.test });
  const { performed } = run(GRID_STUDY.replace('[0.1, 1]', '[0.1, 2]'), 'grid');
  expect(performed.filter((title) => title.startsWith('Training'))).toEqual(['Training svm, cost 2']);
  expect(run(GRID_STUDY.replace('Topics', 'Other'), 'grid').stderr).toContain(
    'This holds the study "Topics"',
  );
}, 120_000);

test('a killed run goes on to the same results', async () => {
  const child = spawn(process.execPath, [launcher, ...args(GRID_STUDY, 'killed')]);
  child.stderr.on('data', (text) => String(text).includes('Epoch 3/40') && child.kill('SIGKILL'));
  await once(child, 'close');
  expect(existsSync(path('killed/results.json'))).toBe(false);
  const { performed, stderr } = run(GRID_STUDY, 'killed');
  expect(performed).not.toContain('Splitting the data');
  expect(stderr).toContain('Resuming after step');
  run(GRID_STUDY, 'grid');
  expect(readResults(path('killed'))).toEqual(readResults(path('grid')));
}, 120_000);

test('vectors are selected and fused, folds and seeds repeat, and a failed model loses no other', () => {
  writeFileSync(
    path('pairs.txt'),
    'goal match 9\nrice curry 9\nrain storm 8\ngoal rice 1\nrain curry 2\nteam flood 1\n',
  );
  writeFileSync(path('broken.vec'), '3 2\ngoal 1');
  const yaml = `name: Selection
data: { train: data.csv, folds: 2 }
seeds: [1, 2]
explain: 0
embeddings:
  corpus: data.csv
  models:
    - { method: glove, minCount: 1, grid: { dim: [2, 8] } }
    - { method: word2vec, minCount: 1, dim: 8 }
  select: { pairs: pairs.txt, fusions: [concat, pca], keepFused: 1 }
classifiers:
  - { model: cnn, vectors: best-fused, filters: 4, epochs: 1 }
  - { name: broken, model: svm, vectors: broken.vec }
ensembles:
  - { name: vote, members: [cnn, broken] }
`;
  const { status, failures } = run(yaml, 'selection');
  expect([status, failures.map(({ name }) => name)]).toEqual([1, ['broken', 'vote']]);
  const { vectors, models } = readResults(path('selection'));
  const best = (kind) =>
    vectors.filter(({ name }) => kind.test(name)).sort((a, b) => b.evaluation.score - a.evaluation.score)[0]
      .name;
  expect(
    vectors
      .filter(({ chosen }) => chosen)
      .map(({ name }) => name)
      .sort(),
  ).toEqual([best(/ of /), best(/^glove/), 'word2vec'].sort());
  expect(models).toMatchObject([{ parts: [best(/ of /)] }]);
  const { runs } = models[0];
  expect(runs.map(({ seed, fold }) => `${seed}${fold}`)).toEqual(['10', '11', '20', '21']);
  expect(runs[0].test.examples + runs[1].test.examples).toBe(150);
  const heldOut = readFileSync(path('selection/held-out.csv'), 'utf8').trim().split('\n');
  expect([heldOut[0], heldOut.length]).toEqual([
    expect.stringContaining('model,seed,fold,id,text,label,predicted_label'),
    301,
  ]);
  expect(readFileSync(path('selection/report.html'), 'utf8')).toContain('broken.vec');
}, 120_000);

test('with folds, the winner is refitted on all the data, and a label with one text is explained', () => {
  const yaml = `name: Folds
data: { train: data.csv, folds: 2 }
explain: 0
classifiers: [{ model: cnn, input: words, filters: 4, epochs: 30, patience: 1 }]
`;
  const examples = [...noisyExamples(89), { text: 'a lone violin', label: 'music' }];
  const { status, stdout } = covtinet(args(yaml, 'folds', examples).slice(0, -1));
  expect(status).toBe(0);
  for (const page of [stdout, readFileSync(path('folds/report.html'), 'utf8')]) {
    expect(page).toContain('trained again after the choice, on 90 texts from all the folds');
    expect(page).toMatch(/No test text has the label .*music.*not measured/);
  }
  const [first, second] = readResults(path('folds')).models[0].runs.map(({ history }) => history.length);
  const { training, familiarity } = JSON.parse(readFileSync(path('folds/model/model.json'), 'utf8'));
  expect([training.trainedOn, training.history.length]).toEqual([90, Math.round((first + second) / 2)]);
  expect(familiarity.length).toBeGreaterThan(1);
});

test('advice about the data names the study’s keys', () => {
  const examples = noisyExamples(30).map(({ text, label }) => ({ text, label: `${label};news` }));
  const { status, stderr } = covtinet(args(GRID_STUDY, 'advice', examples));
  expect([status, stderr]).toEqual([2, expect.stringContaining('Set `data.multiLabel`')]);
});

test('a missing file, or a folder of someone else’s, is refused before any step', () => {
  expect(run(GRID_STUDY.replace('data.csv', 'date.csv'), 'none')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('date.csv'),
  });
  expect(existsSync(path('none'))).toBe(false);
  mkdirSync(path('mine'));
  writeFileSync(path('mine/results.json'), 'mine');
  expect(covtinet([...args(GRID_STUDY, 'mine'), '--force']).status).toBe(2);
  expect(readdirSync(path('mine'))).toEqual(['results.json']);
});
