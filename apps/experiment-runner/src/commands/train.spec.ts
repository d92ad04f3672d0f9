import { describe, expect, test } from '@jest/globals';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { covtinet, launcher } from '../../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { asCsv, topicExamples } from '../../../../tools/jest/topics.js';

const scratch = scratchFolder();
const run = (line, input = '') => covtinet(line.split(' '), { input, cwd: scratch() });
const QUICK = '--model covtinet --dim 16 --filters 16 --learning-rate 0.005 --embedding-epochs 5';

writeFileSync(scratch('train.csv'), `${asCsv(topicExamples(150))}r150,,food\n`);
writeFileSync(scratch('test.csv'), asCsv([...topicExamples(29, 2), topicExamples(1)[0]]));
writeFileSync(scratch('one-class.csv'), 'text,label\nrain today,weather\nstorm again,weather\n');
const trained = run(`train train.csv --out model --test test.csv --epochs 8 --threads 1 --json ${QUICK}`);

test('train reports what it read and scored, and leaves only the model', () => {
  const summary = JSON.parse(trained.stdout);
  expect(summary).toMatchObject({
    examples: 151,
    skipped: 1,
    labels: ['food', 'sport', 'weather'],
    backend: 'onnx',
    device: 'cpu',
  });
  expect(summary.test).toMatchObject({ examples: 30, leaks: 1 });
  expect(summary.test.accuracy).toBeGreaterThan(0.9);
  expect(readdirSync(scratch()).filter((name) => name.includes('model'))).toEqual(['model']);
});

test('the count of rows that were learnt from leaves out the skipped one, and those held out to test', () => {
  expect(run('train train.csv --out split --model naive-bayes --test-fraction 0.2').stdout).toContain(
    ': 120 rows',
  );
  expect(run('train train.csv --out counted --model naive-bayes').stdout).toContain(': 150 rows');
});

test('evaluate gives the scores that train gave', () => {
  expect({ ...JSON.parse(run('evaluate model test.csv --json').stdout), leaks: 1 }).toEqual(
    JSON.parse(trained.stdout).test,
  );
  expect(run('evaluate model test.csv').stdout).toMatch(/^Accuracy \d+\.\d%/);
});

test('predict answers every line of stdin, empty ones too', () => {
  const lines = run('predict model', 'rain storm\n\ncurry rice\ngoal').stdout.trimEnd().split('\n');
  expect(lines.map((line) => line.split('\t')[0])).toEqual(['weather', expect.any(String), 'food', 'sport']);
});

test('predict keeps ids and columns, and replaces only its own output', () => {
  const [first] = run('predict model test.csv --json').stdout.split('\n');
  expect(JSON.parse(first)).toMatchObject({
    id: 'r0',
    label: 'sport',
    scores: { sport: expect.any(Number) },
  });
  expect(run('predict model test.csv --out out.csv').status).toBe(0);
  const rows = readFileSync(scratch('out.csv'), 'utf8').trim().split(/\r?\n/);
  expect(rows[0]).toBe(
    'id,text,label,predicted_label,probability_food,probability_sport,probability_weather',
  );
  expect(rows.length).toBe(31);
  const statuses = ['out.csv', 'out.csv --force', 'test.csv --force', 'train.csv --force'].map(
    (out) => run(`predict model test.csv --out ${out}`).status,
  );
  expect(statuses).toEqual([2, 0, 2, 2]);
});

test('cross-validation scores every example once', () => {
  const { crossValidation } = JSON.parse(
    run(`train train.csv --out folded --folds 2 --epochs 1 --threads 1 --json ${QUICK}`).stdout,
  );
  expect(crossValidation.folds.map(({ examples }) => examples).reduce((a, b) => a + b)).toBe(150);
  expect(readdirSync(scratch()).filter((name) => name.includes('folded'))).toEqual(['folded']);
});

test('a label with one example is learnt by every fold, and said not to be scored', () => {
  writeFileSync(
    scratch('lone.csv'),
    asCsv([...topicExamples(30), { text: 'a song and a drum', label: 'music' }]),
  );
  const { stdout, stderr } = run('train lone.csv --out lone --model svm --folds 3 --json');
  expect(stderr).toMatch(/"music".*not measured/);
  expect(JSON.parse(stdout)).toMatchObject({
    labels: ['food', 'music', 'sport', 'weather'],
    crossValidation: { macroF1: 1 },
  });
});

test('a folder in the place of the checkpoint is never removed', () => {
  mkdirSync(scratch('kept.checkpoint'));
  cpSync(scratch('train.csv'), scratch('kept.checkpoint', 'data.csv'));
  expect(run('train kept.checkpoint/data.csv --out kept --model svm').status).toBe(0);
  expect(run(`train kept.checkpoint/data.csv --out kept --force ${QUICK}`).stderr).toMatch(
    /in the place of the checkpoint/,
  );
  expect(readdirSync(scratch('kept.checkpoint'))).toEqual(['data.csv']);
});

test('of two runs that start together, one is refused and the other saves a whole model', async () => {
  const start = async (seed) => {
    const line = `train train.csv --out raced --model svm --seed ${seed}`;
    const child = spawn(process.execPath, [launcher, ...line.split(' ')], { cwd: scratch() });
    const [printed, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
    return { seed, status, stderr: printed.join('') };
  };
  const [winner, loser] = (await Promise.all([1, 2].map(start))).sort((a, b) => a.status - b.status);
  expect([winner.status, loser.status]).toEqual([0, 2]);
  expect(loser.stderr).toMatch(/raced: (Another run is training here|This already exists)/);
  expect(JSON.parse(readFileSync(scratch('raced', 'model.json'))).seed).toBe(winner.seed);
  expect(run('predict raced', 'rain').stdout).toMatch(/^weather/);
});

test.each([
  ['train missing.csv --out new', /missing\.csv: No such file/],
  ['train train.csv --out new --text-column body', /body[^]*id[^]*text[^]*label/],
  ['train one-class.csv --out new', /one-class\.csv:.*weather/],
  ['train train.csv --out new --corpus missing.txt', /missing\.txt/],
  ['train train.csv --out new --epochs many', /--epochs/],
  ['train train.csv --out new --folds 3 --test test.csv', /only one of/],
  [`train train.csv --out new ${QUICK} --learning-rate 1e30`, /diverged.*--learning-rate/],
  ['train train.csv --out model', /already exists/],
  ['train train.csv --out . --force', /not just an earlier output/],
  ['train train.csv --out new --model svm --trees 5', /svm takes no --trees. It is an option of forest/],
  [
    'train train.csv --out new --model svm --features words --char-ngrams 2,3',
    /--char-ngrams would do nothing/,
  ],
  ['predict nowhere', /nowhere.*No such file/],
])('%s exits with 2 and a plain message', (line, message) => {
  const { status, stdout, stderr } = run(line);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect(readdirSync(scratch()).filter((name) => name.includes('new'))).toEqual([]);
});

describe('an interrupted run', () => {
  const line = (out) =>
    `train train.csv --out ${out} --epochs 30 --patience 30 --valid test.csv --threads 2 ${QUICK}`;

  // Windows lets one process only kill another.
  test.each(process.platform === 'win32' ? ['SIGKILL'] : ['SIGINT', 'SIGKILL'])(
    'leaves no model after %s, and resumes to the uninterrupted weights',
    async (signal) => {
      const child = spawn(process.execPath, [launcher, ...line(signal).split(' ')], { cwd: scratch() });
      await new Promise((resolve) =>
        child.stderr.on('data', (text) => String(text).includes('Epoch 3/') && resolve()),
      );
      // A paused run still owns its folder, and a dead one does not.
      if (process.platform !== 'win32') {
        child.kill('SIGSTOP');
        expect(run(`${line(signal)} --seed 2 --force`)).toMatchObject({
          status: 2,
          stderr: expect.stringMatching(/Another run is training/),
        });
      }
      child.kill(signal);
      if (process.platform !== 'win32') child.kill('SIGCONT');
      expect(await once(child, 'exit')).toEqual(signal === 'SIGINT' ? [130, null] : [null, signal]);
      expect(existsSync(scratch(signal))).toBe(false);

      // The same saved vectors, without the network's state, make the uninterrupted run.
      const filter = (path) => !path.includes('fit.safetensors');
      cpSync(scratch(`${signal}.checkpoint`), scratch(`${signal}-whole.checkpoint`), {
        recursive: true,
        filter,
      });
      expect(run(`${line(`${signal}-whole`)} --resume`).stderr).toContain('Epoch 1/');

      expect(run(`${line(signal)} --resume --seed 2`).stderr).toContain('changed: seed');
      expect(run(`${line(signal)} --resume`).stderr).toContain('Resuming after step');
      for (const file of readdirSync(scratch(signal))) {
        expect(
          readFileSync(scratch(signal, file)).equals(readFileSync(scratch(`${signal}-whole`, file))),
        ).toBe(true);
      }
      expect(existsSync(scratch(`${signal}.checkpoint`))).toBe(false);
    },
  );
});
