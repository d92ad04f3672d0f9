import { expect, jest, test } from '@jest/globals';
import childProcess from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';

const execFile = jest.fn((_program, _args, _options, done) => done(null));
jest.unstable_mockModule('node:child_process', () => ({ ...childProcess, execFile }));
jest.unstable_mockModule('onnxruntime-node', () => {
  throw new Error("Cannot find module '../bin/darwin/x64/onnxruntime_binding.node'\nRequire stack:");
});
const { installGpuLibraries } = await import('./install.js');
const { openBackend } = await import('./open-backend.js');

test('a system that ONNX Runtime has no build for is told which ones it has', async () => {
  await expect(openBackend({ device: 'cpu' })).rejects.toMatchObject({
    code: 'unavailable',
    message: expect.stringMatching(/^[^\n]*Apple silicon.*Alpine.*svm/),
  });
});

test('an install script finds node and the packages’ programs, whatever the PATH', async () => {
  await installGpuLibraries();
  const [, , { cwd, env }] = execFile.mock.calls[0];
  expect(env.PATH.split(delimiter)).toEqual(
    expect.arrayContaining([join(dirname(cwd), '.bin'), dirname(process.execPath)]),
  );
});
