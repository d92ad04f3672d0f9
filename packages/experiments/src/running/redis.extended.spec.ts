// Needs redis-server on the PATH.
import { afterAll, expect, test } from '@jest/globals';
import { Redis } from 'ioredis';
import { once } from 'node:events';
import { createServer } from 'node:tls';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { freePort, startRedis } from '../../../../tools/jest/servers.js';
import { redisExecutor } from './redis.js';

const port = await freePort();
const server = await startRedis(port, 'secret', scratchFolder()());
const address = `redis://:secret@127.0.0.1:${port}`;
afterAll(() => void server.kill('SIGKILL'));

test.each([
  ['99', /DB index is out of range/],
  ['steps', /number of a database/],
])('the database %s is refused', (name, message) =>
  expect(redisExecutor(`${address}/${name}`, {})).rejects.toThrow(message),
);

test('a user who may not list the clients can run a study', async () => {
  const admin = new Redis(address);
  await admin.call('ACL', 'SETUSER', 'plain', 'on', '>word', '~*', '&*', '+@all', '-client|list');
  admin.disconnect();
  const executor = await redisExecutor(`redis://plain:word@127.0.0.1:${port}/2`, {});
  await expect(executor.close()).resolves.toBeUndefined();
});

test('rediss names its host in the handshake', async () => {
  const names = [];
  const SNICallback = (name, done) => done(new Error(`No certificate for name ${names.push(name)}.`));
  const tls = createServer({ SNICallback }).listen(0, 'localhost');
  await once(tls, 'listening');
  await expect(redisExecutor(`rediss://localhost:${tls.address().port}`, {})).rejects.toThrow(
    'cannot be used',
  );
  tls.close();
  expect(names).toEqual(['localhost']);
});
