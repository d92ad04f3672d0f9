import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export const printing = (stream, words) =>
  new Promise((resolve) => stream.on('data', (chunk) => String(chunk).includes(words) && resolve(stream)));

/** Starts the `redis-server` on the PATH, and gives its process once it listens. */
export async function startRedis(port, password, cwd) {
  const flags = ['--bind', '127.0.0.1', '--port', String(port), '--requirepass', password, '--save', ''];
  const redis = spawn('redis-server', flags, { cwd });
  await printing(redis.stdout, 'Ready to accept');
  return redis;
}

/** Waits until a server that was just spawned prints `words`. Disposing of the result stops it. */
export async function started(server, stream, words) {
  const exit = once(server, 'exit');
  await Promise.race([
    printing(stream, words),
    exit.then(([status]) => Promise.reject(new Error(`${server.spawnfile} ended with ${status}.`))),
  ]);
  return { [Symbol.asyncDispose]: () => (server.kill(), exit) };
}
