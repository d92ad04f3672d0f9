import { Worker } from 'node:worker_threads';
import { InputError } from '../errors.js';
import { ThreadState, type Reply, type Scored, type ThreadData } from './predictor-protocol.js';

/** How long an exiting process waits for a thread to leave native code. */
const EXIT_WAIT_MS = 30_000;

const living = new Set<Int32Array>();

function closeBeforeExit(): void {
  for (const state of living) {
    while (Atomics.compareExchange(state, 0, ThreadState.idle, ThreadState.closed) === ThreadState.busy) {
      if (Atomics.wait(state, 0, ThreadState.busy, EXIT_WAIT_MS) === 'timed-out') break;
    }
  }
}

/** A worker that scores one chunk at a time, and keeps the process alive only while it does. */
export class PredictorThread {
  readonly #worker: Worker;
  #pending?: { resolve: (scored: Scored) => void; reject: (error: unknown) => void };
  /** While `warmUp` lasts. */
  warming?: Promise<unknown>;
  alive = true;

  constructor(script: URL, model: unknown, threads: number) {
    const state = new Int32Array(new SharedArrayBuffer(4));
    const workerData: ThreadData<unknown> = { model, threads, state };
    // The parent's flags, such as --input-type, are not meant for this script.
    this.#worker = new Worker(script, { workerData, execArgv: [] });
    if (living.size === 0) process.on('exit', closeBeforeExit);
    living.add(state);
    this.#worker.on('message', (reply: Reply) => this.#settle(reply));
    this.#worker.on('error', (error) => {
      this.alive = false;
      this.#settle({ error });
    });
    this.#worker.on('exit', () => {
      this.alive = false;
      living.delete(state);
      if (living.size === 0) process.off('exit', closeBeforeExit);
      this.#settle({ error: new Error('A prediction thread stopped.') });
    });
  }

  get idle(): boolean {
    return !this.#pending;
  }

  score(texts: string[]): Promise<Scored> {
    return new Promise((resolve, reject) => {
      this.#pending = { resolve, reject };
      this.#worker.ref();
      this.#worker.postMessage(texts);
    });
  }

  /** Loads the model, without keeping the process alive. A fault shows again with the first real chunk. */
  async warmUp(): Promise<void> {
    this.warming = this.score(['']).catch(() => undefined);
    this.#worker.unref();
    await this.warming;
    this.warming = undefined;
  }

  /** Only for a thread with no chunk. */
  async close(): Promise<void> {
    this.#worker.ref();
    await this.warming;
    await this.#worker.terminate();
  }

  #settle(reply: Reply): void {
    const pending = this.#pending;
    this.#pending = undefined;
    this.#worker.unref();
    if ('scored' in reply) pending?.resolve(reply.scored);
    else
      pending?.reject(
        'error' in reply
          ? reply.error
          : new InputError(reply.refusal.code, reply.refusal.problem, reply.refusal),
      );
  }
}
