import { expect, test } from '@jest/globals';
import { fork } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { inRepository } from '../../../../tools/jest/sample.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { runInChild } from './job.js';

const path = scratchFolder();

test('a step is asked to stop, where a signal would kill it as on Windows', async () => {
  writeFileSync(path('data.csv'), 'text,label\nrain,a\ngoal,b\n');
  const child = fork(inRepository('packages/experiments/dist/running/step-process.js'), {
    execArgv: [],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  child.kill = () => process.kill(child.pid, 'SIGKILL');
  const messages = [];
  child.on('message', ({ message }) => messages.push(message));
  const inputs = { train: [{ path: path('data.csv') }], relabel: {} };
  const stopper = new AbortController();
  const job = { title: 'Splitting', kind: 'splitData', inputs, folder: path('step'), engine: {} };
  const running = runInChild(job, stopper, () => child);
  stopper.abort(new Error('enough'));
  await expect(running).rejects.toThrow('enough');
  expect([child.signalCode, messages.at(-1)]).toEqual([null, expect.stringContaining('aborted')]);
});
