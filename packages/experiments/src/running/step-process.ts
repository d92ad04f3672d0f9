// A program that does one job, which its parent sends.
import { prestart } from '@covtinet/classify/prestart';
import { InputError, type ProgressEvent } from '@covtinet/core';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { STEPS, type StepKind } from '../steps/index.js';
import { RECORD, type Job, type Message, type StepRecord } from './job.js';

const PROGRESS_INTERVAL_MS = 200;

// Most steps train or predict, and this process starts ahead of its step.
prestart();

const controller = new AbortController();
// Training saves its checkpoint, and stops. So it does if the parent is killed.
for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, () => controller.abort());

const send = (message: Message): Promise<unknown> => new Promise((sent) => process.send!(message, sent));
let lastProgress = 0;
function onProgress(event: ProgressEvent): void {
  if (event.type === 'progress' && Date.now() < lastProgress + PROGRESS_INTERVAL_MS) return;
  lastProgress = Date.now();
  void send(event);
}

async function perform<Kind extends StepKind>({
  title,
  kind,
  inputs,
  folder,
  engine,
}: Job<Kind>): Promise<void> {
  const unfinished = `${folder}.unfinished`;
  const own = join(unfinished, randomUUID());
  await mkdir(own, { recursive: true });
  const start = performance.now();
  const control = { signal: controller.signal, onProgress };
  const output = await STEPS[kind](inputs, {
    folder: own,
    checkpoint: join(unfinished, 'checkpoint'),
    engine,
    control,
  });
  const record: StepRecord<unknown> = {
    title,
    output,
    seconds: (performance.now() - start) / 1000,
    megabytes: process.resourceUsage().maxRSS * 1.024e-3,
  };
  await writeFile(join(own, RECORD), JSON.stringify(record), { flush: true });
  await rename(own, folder);
  await rm(unfinished, { recursive: true, force: true });
}

process.on('message', async (job: Job | 'stop') => {
  if (job === 'stop') return controller.abort();
  try {
    if (!existsSync(job.folder)) await perform(job);
  } catch (error) {
    // If two processes did the same step, the first to finish counts.
    if (existsSync(job.folder)) process.exit(0);
    await send({
      type: 'failure',
      message: error instanceof InputError ? error.message : String((error as Error).stack ?? error),
    });
    process.exit(1);
  }
  process.exit(0);
});
