// Trains inside an HTTP server that one client keeps asking, then stops a second run. Usage: train-in-server.js FILE OPTIONS
import { train } from '@covtinet/classify';
import { readExamples } from '@covtinet/datasets';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout } from 'node:timers/promises';

const examples = await readExamples(process.argv[2]);
const options = JSON.parse(process.argv[3]);
const server = createServer((_, response) => response.end('well')).listen(0, '127.0.0.1');
await once(server, 'listening');
const ask = async () => (await fetch(`http://127.0.0.1:${server.address().port}`)).text();
await ask();

const delay = monitorEventLoopDelay({ resolution: 1 });
const start = performance.now();
let isTraining = true;
delay.enable();
const training = train(examples, options).finally(() => (isTraining = false));
while (isTraining) await Promise.all([ask(), setTimeout(20)]);
await (await training).dispose();
delay.disable();
server.close();

const signal = AbortSignal.timeout(Math.round((performance.now() - start) / 2));
const stopped = once(signal, 'abort').then(() => performance.now());
await train(examples, { ...options, signal }).catch(() => undefined);
const stopping = performance.now() - (await stopped);
console.log(JSON.stringify({ p99: delay.percentile(99) / 1e6, most: delay.max / 1e6, stopping }));
