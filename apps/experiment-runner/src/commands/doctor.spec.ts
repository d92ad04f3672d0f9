import { expect, test } from '@jest/globals';
import { existsSync, writeFileSync } from 'node:fs';
import { covtinet } from '../../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { asCsv, topicExamples } from '../../../../tools/jest/topics.js';

const path = scratchFolder();
/** Hides any GPU that this machine has from CUDA. */
const env = { CUDA_VISIBLE_DEVICES: '-1' };

test('doctor lists every engine, each with its speed or its remedy', () => {
  const { stdout, status } = covtinet(['doctor'], { env });
  expect(status).toBe(0);
  expect(stdout).toMatch(/^onnx on cuda: +no\. .*covtinet doctor --install/m);
  expect(stdout).toMatch(/^onnx on cpu: +yes, \d+ GFLOP\/s/m);
  expect(stdout.trim().split('\n')).toHaveLength(5);
});

test('a device that is asked for and missing is an error with the remedy, to train and to predict', () => {
  writeFileSync(path('data.csv'), asCsv(topicExamples(30)));
  const train = [
    'train',
    path('data.csv'),
    '--out',
    path('model'),
    '--model',
    'cnn',
    '--dim',
    8,
    '--epochs',
    1,
  ];
  const refused = (args, message) => {
    const { status, stderr, stdout } = covtinet(args, { env, input: 'goal' });
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(message);
  };
  refused([...train, '--device', 'cuda'], /onnx cannot run on cuda here: .*doctor --install/);
  expect(existsSync(path('model'))).toBe(false);
  expect(covtinet([...train, '--device', 'cpu']).stderr).toContain('Training with onnx on cpu.');
  const predict = ['predict', path('model')];
  refused([...predict, '--device', 'cuda'], /onnx cannot run on cuda here: .*doctor --install/);
  refused(
    [...predict, '--backend', 'tfjs', '--device', 'cuda'],
    /tfjs cannot run on cuda here: .*npm install/,
  );
  refused([...predict, '--backend', 'tfjs', '--device', 'webgpu'], /tfjs has no webgpu device/);
  refused([...predict, '--device', 'webgpu', '--int8'], /8-bit weights run only/);
});
