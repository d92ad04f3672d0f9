import { InputError, note, withoutUndefined, type RunControl } from '@covtinet/core';
import type { Redis } from 'ioredis';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { isIP } from 'node:net';
import { dirname } from 'node:path';
import type { Engine } from '../steps/step.js';
import { codeVersion, hashOf } from './hashes.js';
import { runInChild, type Executor, type Job } from './job.js';

const QUEUE = 'covtinet-steps';
/** Steps run in child processes, so a worker is always free to renew a short lock. A lost worker's step then soon moves on. */
const LOCKING = { lockDuration: 10_000, stalledInterval: 2500, maxStalledCount: 3 };
const KEPT = { age: 3600 };

async function connect(url: string): Promise<Redis> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url))
    throw new InputError('bad-option', 'The Redis address is not a URL.', {
      remedy: 'Give one such as redis://host:6379.',
    });
  const { protocol, host, hostname, pathname } = new URL(url);
  if (!/^\/?\d*$/.test(pathname))
    throw new InputError('bad-option', 'The path of a Redis address must be the number of a database.', {
      remedy: 'Give one such as redis://host:6379/2, or leave it out.',
    });
  // Hosted servers share an address, and tell their names apart by SNI, which Node sends only when it is told to.
  const isNamed = protocol === 'rediss:' && !isIP(hostname.replace(/^\[|\]$/g, ''));
  const redis = new (await import('ioredis')).Redis(url, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    ...(isNamed && { tls: { servername: hostname } }),
  });
  let reason = '';
  redis.on('error', (error: Error) => (reason = error.message));
  try {
    await redis.connect();
    // ioredis goes on in database 0 if its own SELECT fails.
    if (redis.options.db) await redis.select(redis.options.db);
  } catch (error) {
    redis.disconnect();
    // The address may hold a password.
    throw new InputError(
      'unavailable',
      `Redis at ${host} cannot be used: ${reason || (error as Error).message}.`,
    );
  }
  return redis;
}

/** Hands each job to whichever worker is free. */
export async function redisExecutor(url: string, control: RunControl): Promise<Executor> {
  const [connection, { Queue, QueueEvents }] = await Promise.all([connect(url), import('bullmq')]);
  const [queue, events] = [new Queue<Job>(QUEUE, { connection }), new QueueEvents(QUEUE, { connection })];
  // A lost connection is made again.
  queue.on('error', () => {}).setMaxListeners(0);
  events.on('error', () => {}).setMaxListeners(0);
  await events.waitUntilReady();
  // Counting them takes CLIENT LIST, which not every user may run.
  if ((await queue.getWorkersCount().catch(() => undefined)) === 0)
    note(control, 'No worker is connected yet. Start one with "covtinet worker".');
  const stopped = new Promise<never>((_, reject) =>
    control.signal?.addEventListener('abort', () => reject(control.signal!.reason)),
  );
  stopped.catch(() => {});
  return {
    async execute(job) {
      // A run that was killed may have queued this step already, and then the same job is waited for.
      const jobId = `step-${hashOf(job.folder)}`;
      const earlier = await queue.getJob(jobId);
      if (earlier?.finishedOn) await earlier.remove();
      const queued = await queue.add(job.kind, job, { jobId, removeOnComplete: KEPT, removeOnFail: KEPT });
      await Promise.race([queued.waitUntilFinished(events), stopped]);
      note(control, `${job.title}: done.`);
    },
    async close() {
      await Promise.all([events.close(), queue.close()]);
      connection.disconnect();
    },
  };
}

/** Does the steps that studies put on Redis, one at a time, until `signal` stops it. Its own settings come before a study's. */
export async function serveSteps(
  url: string,
  { signal, onProgress, ...engine }: Engine & RunControl = {},
): Promise<void> {
  const [connection, { Worker, WaitingError }, code] = await Promise.all([
    connect(url),
    import('bullmq'),
    codeVersion(),
  ]);
  const worker = new Worker<Job>(
    QUEUE,
    async (queued, token) => {
      const job = queued.data;
      if (job.code !== code)
        throw new Error('A worker runs another version of CovTiNet than the study does.');
      if (!existsSync(dirname(job.folder)))
        throw new Error(`A worker cannot see the shared folder ${dirname(job.folder)}.`);
      await runInChild(
        { ...job, engine: { ...job.engine, ...withoutUndefined(engine) } },
        { signal, onProgress },
      ).catch(async (error: unknown) => {
        if (!signal?.aborted) throw error;
        await queued.moveToWait(token);
        throw new WaitingError();
      });
    },
    { connection, ...LOCKING },
  );
  worker.on('error', (error) => note({ onProgress }, error.message));
  worker.on('failed', (_, error) => note({ onProgress }, `The step failed: ${error.message}`));
  note({ onProgress }, 'Waiting for steps.');
  if (!signal?.aborted) await (signal ? once(signal, 'abort') : new Promise(() => {}));
  await worker.close();
  connection.disconnect();
}
