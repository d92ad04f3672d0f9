// Needs redis-server on the PATH.
import { afterAll, expect, test } from '@jest/globals';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { covtinet, launcher } from '../../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { freePort, printing, startRedis } from '../../../../tools/jest/servers.js';
import { GRID_STUDY, readResults, writeStudy } from '../../../../tools/jest/study.js';

const path = scratchFolder();
const started = [];
afterAll(() => started.forEach((child) => child.kill('SIGKILL')));

function start(program, args, options = {}) {
  started.push(spawn(program, args.map(String), options));
  return started.at(-1);
}

test('two workers, one killed in the middle of a step, give the results of one machine', async () => {
  const port = await freePort();
  const url = `redis://:secret@127.0.0.1:${port}`;
  const study = writeStudy(path, GRID_STUDY);
  const refused = covtinet(['run', study, '--out', path('shared'), '--redis', url]);
  expect([refused.status, refused.stderr]).toEqual([
    2,
    expect.stringMatching(/^error: Redis at 127.0.0.1:\d+ cannot be used/),
  ]);
  expect(refused.stderr).not.toContain('secret');

  started.push(await startRedis(port, 'secret', path()));
  // Each has a process group of its own, to be killed with its step as if its machine had died.
  const workers = [0, 1].map(() =>
    start(process.execPath, [launcher, 'worker', '--redis', url], { detached: true }),
  );
  const run = start(process.execPath, [
    launcher,
    'run',
    study,
    '--out',
    path('shared'),
    '--redis',
    url,
    '--threads',
    1,
    '--json',
  ]);
  const ending = Promise.all([text(run.stdout), text(run.stderr), once(run, 'close')]);
  const victim = await Promise.race(
    workers.map((worker) => printing(worker.stderr, 'Epoch 3/40').then(() => worker)),
  );
  process.kill(-victim.pid, 'SIGKILL');
  const survivor = workers.find((worker) => worker !== victim);
  const resumed = printing(survivor.stderr, 'Resuming after step');

  const [stdout, stderr, [status]] = await ending;
  expect([status, stderr]).toEqual([0, expect.any(String)]);
  await resumed;
  const alone = JSON.parse(
    covtinet(['run', study, '--out', path('alone'), '--threads', 1, '--jobs', 2, '--json']).stdout,
  );
  expect(readResults(path('shared'))).toEqual(readResults(path('alone')));
  expect(JSON.parse(stdout).performed.sort()).toEqual(alone.performed.sort());
  expect(readdirSync(path('shared/steps'))).toEqual(readdirSync(path('alone/steps')));
  survivor.kill();
  expect(await once(survivor, 'close')).toEqual([0, null]);
}, 180_000);
