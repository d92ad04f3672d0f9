import { expect, test } from '@jest/globals';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { launcher } from '../../../../tools/jest/command-line.js';
import { inRepository } from '../../../../tools/jest/sample.js';

const KEPT = inRepository('packages/runtime/fixtures/format-2');

// Windows has no SIGTERM that a process can catch.
(process.platform === 'win32' ? test.skip : test)(
  'serve opens a bundle, and on SIGTERM answers the request that has begun',
  async () => {
    const { texts, predictions } = JSON.parse(readFileSync(`${KEPT}.json`, 'utf8'));
    const server = spawn(process.execPath, [launcher, 'serve', `${KEPT}.covtinet`, '--port', '0', '--json']);
    using _running = { [Symbol.dispose]: () => server.kill('SIGKILL') };
    const exit = once(server, 'exit');
    const { url } = JSON.parse((await once(server.stdout, 'data'))[0]);

    const headers = { 'content-type': 'application/json', expect: '100-continue' };
    const begun = request(`${url}/predict`, { method: 'POST', headers });
    await once(begun, 'continue');
    server.kill('SIGTERM');
    while (
      await fetch(`${url}/health`).then(
        ({ ok }) => ok,
        () => false,
      )
    );
    const [response] = await once(begun.end(JSON.stringify({ texts })), 'response');
    const labelsOf = (rows) => rows.map(({ label }) => label);
    expect(labelsOf((await json(response)).predictions)).toEqual(labelsOf(predictions));
    expect(await exit).toEqual([0, null]);
  },
);
