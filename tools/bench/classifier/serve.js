// Serves a model on loopback, loads it from a second process, and prints the event loop's delay.
// Usage: serve.js JOB.json THREADS
import { load } from '@covtinet/classify';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { json } from 'node:stream/consumers';

const [CLIENTS, REQUESTS_EACH] = [16, 100];
const [path, threads, port] = process.argv.slice(2);

async function server() {
  const { folder } = JSON.parse(readFileSync(path, 'utf8'));
  const model = await load(folder, { threads: Number(threads) });
  const http = createServer(async (request, response) =>
    response.end(JSON.stringify(await model.predict(await json(request)))),
  );
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const clients = fork(new URL(import.meta.url), [path, threads, http.address().port]);
  await once(clients, 'spawn');
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const [status] = await once(clients, 'exit');
  if (status !== 0) throw new Error('The clients failed.');
  console.log(JSON.stringify({ p99: delay.percentile(99) / 1e6, max: delay.max / 1e6 }));
  http.close();
}

/** Every tenth request has 32 texts, and the others one. */
async function client(id, texts) {
  for (let request = 0; request < REQUESTS_EACH; request++) {
    const first = (id * REQUESTS_EACH + request) % (texts.length - 32);
    const body = JSON.stringify(texts.slice(first, first + (request % 10 === 9 ? 32 : 1)));
    await (await fetch(`http://127.0.0.1:${port}`, { method: 'POST', body })).json();
  }
}

if (port) {
  const { texts } = JSON.parse(readFileSync(path, 'utf8'));
  await Promise.all(Array.from({ length: CLIENTS }, (_, id) => client(id, texts)));
} else {
  await server();
}
