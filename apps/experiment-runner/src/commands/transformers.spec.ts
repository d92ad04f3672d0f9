import { expect, test } from '@jest/globals';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { covtinet } from '../../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { tinyCheckpoint } from '../../../../tools/jest/tiny-checkpoint.js';
import { asCsv, mixedTopicExamples } from '../../../../tools/jest/topics.js';

const scratch = scratchFolder();
const run = (line, input = '') => covtinet(line.split(' '), { input, cwd: scratch() });
const withFields = (examples) =>
  asCsv(examples.map(({ text, labels }) => ({ text, label: labels.join(';') })));
const QUICK = '--learning-rate 0.005 --threads 1';

await tinyCheckpoint(scratch('tiny'));
writeFileSync(scratch('train.csv'), withFields(mixedTopicExamples(300)));
writeFileSync(scratch('test.csv'), withFields(mixedTopicExamples(40, 2)));

test('a transformer goes from unlabelled text and a multi-label file to scores, predictions and an export', () => {
  expect(JSON.parse(run(`adapt train.csv --model hf:tiny --out adapted --json ${QUICK}`).stdout).texts).toBe(
    285,
  );
  const trained = run(
    `train train.csv --model hf:adapted --multi-label --out model --epochs 8 --test test.csv --json ${QUICK}`,
  );
  const summary = JSON.parse(trained.stdout);
  expect(summary).toMatchObject({ kind: 'hf:adapted', labels: ['food', 'sport', 'weather'] });
  expect(summary.test.microF1).toBeGreaterThan(0.9);
  expect(JSON.parse(run('evaluate model test.csv --json').stdout).microF1).toBe(summary.test.microF1);
  expect(run('evaluate model test.csv --int8').stdout).toMatch(/^Micro-F1 \d/);

  const line = JSON.parse(run('predict model --json', 'rain the goal a storm the coach\n').stdout);
  expect(line).toEqual({
    labels: ['sport', 'weather'],
    scores: expect.any(Object),
    familiarity: expect.any(Number),
  });
  run('predict model test.csv --out out.csv');
  expect(readFileSync(scratch('out.csv'), 'utf8')).toMatch(
    /,(food|sport);(sport|weather)"?,0\.|"food;\w+",0\.\d+,/,
  );

  expect(run('export model --format hf --out exported').status).toBe(0);
  expect(readdirSync(scratch('exported'))).toEqual(
    expect.arrayContaining(['config.json', 'model.safetensors', 'tokenizer.json']),
  );
});

test('CovTiNet learns several labels a text too', () => {
  const trained = run(
    `train train.csv --multi-label --out words --test test.csv --epochs 10 --dim 16 --embedding-epochs 5 --json ${QUICK}`,
  );
  expect(JSON.parse(trained.stdout).test.microF1).toBeGreaterThan(0.9);
});

test.each([
  ['train train.csv --model hf:tiny --out no', /several labels in one field.*multi-?label/i],
  [
    'train train.csv --model hf:tiny --multi-label --out no --memory 0.1GB',
    /needs about 0.\d GB of memory, and 0.1 GB is the limit/,
  ],
  ['export tiny --format onnx --out no', /tiny: The checkpoint lacks/],
  ['export tiny --format hf --int8 --out no', /int8 is for the onnx format/],
])('%s is refused', (line, message) => {
  expect(run(line)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
