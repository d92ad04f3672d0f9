import type { ProgressEvent, RunControl } from '@covtinet/core';
import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import pLimit from 'p-limit';
import type { InputsOf, StepKind } from '../steps/index.js';
import type { Engine } from '../steps/step.js';

/** One step, as it is sent to another process or machine. It is done when `folder` exists. */
export interface Job<Kind extends StepKind = StepKind> {
  title: string;
  kind: Kind;
  inputs: InputsOf<Kind>;
  folder: string;
  code: string;
  engine: Engine;
}

/** What a finished step leaves in its folder. */
export interface StepRecord<Output> {
  title: string;
  output: Output;
  seconds: number;
  megabytes: number;
}
export const RECORD = 'step.json';

export type Message = ProgressEvent | { type: 'failure'; message: string };

export interface Executor {
  execute<Kind extends StepKind>(job: Job<Kind>): Promise<void>;
  close(): Promise<void>;
}

const startChild = (): ChildProcess =>
  fork(new URL('../../dist/running/step-process.js', import.meta.url), {
    execArgv: [],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });

/** Runs up to `jobs` at once. The next one's process starts ahead, since it takes as long to load as a short step does to run. */
export function localExecutor(jobs: number, control: RunControl): Executor {
  const limit = pLimit(jobs);
  let spare: ChildProcess | undefined;
  const takeSpare = (): ChildProcess => {
    const child = spare?.connected ? spare : startChild();
    // A spare that fails to start is never connected, and so is never used.
    spare = startChild().on('error', () => undefined);
    return child;
  };
  return {
    execute: (job) => limit(() => runInChild(job, control, takeSpare)),
    close: async () => void spare?.kill('SIGKILL'),
  };
}

/** Does a job in a process of its own, so that a crash or a leak ends with the step, and its memory can be measured. */
export async function runInChild(
  job: Job,
  { signal, onProgress }: RunControl,
  start = startChild,
): Promise<void> {
  signal?.throwIfAborted();
  onProgress?.({ type: 'note', message: `${job.title}…` });
  const child = start();
  let [failure, printed] = ['', ''];
  child.stderr!.on('data', (chunk) => (printed = `${printed}${chunk}`.slice(-1000)));
  child.on('message', (message: Message) => {
    if (message.type === 'failure') failure = message.message;
    else onProgress?.(message.type === 'note' ? { ...message, message: `  ${message.message}` } : message);
  });
  // On Windows a signal ends a process on the spot, before it has saved its checkpoint.
  const stop = (): void => void child.send('stop', () => undefined);
  signal?.addEventListener('abort', stop);
  child.send(job);
  const [status, killer] = await once(child, 'close').finally(() =>
    signal?.removeEventListener('abort', stop),
  );
  signal?.throwIfAborted();
  if (status !== 0)
    throw new Error(failure || `Its process ended with ${killer ?? `status ${status}`}. ${printed}`.trim());
}
