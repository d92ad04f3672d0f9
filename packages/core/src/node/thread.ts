import { Worker } from 'node:worker_threads';
import { InputError } from '../errors.js';
import type { RunControl } from '../progress.js';
import { STATE, STOP, ThreadState, type Reply, type ThreadData } from './thread-protocol.js';

/** How long an exiting process waits for a thread to leave native code. */
const EXIT_WAIT_MS = 30_000;

/** The cells of the threads that may be in native code. */
const guarded = new Set<Int32Array>();

/** Script → an idle thread that no one has. It keeps no process alive, and ends if it is not taken soon. */
const spares = new Map<string, Thread<unknown, unknown>>();
const SPARE_LIFE_MS = 10_000;

function closeBeforeExit(): void {
  for (const cells of guarded) Atomics.store(cells, STOP, 1);
  for (const cells of guarded) {
    while (Atomics.compareExchange(cells, STATE, ThreadState.idle, ThreadState.closed) === ThreadState.busy) {
      if (Atomics.wait(cells, STATE, ThreadState.busy, EXIT_WAIT_MS) === 'timed-out') break;
    }
  }
}

function explainCrash(error: NodeJS.ErrnoException): Error {
  if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') return error;
  return new InputError('too-large', "This job does not fit in Node's heap.", {
    remedy: 'Use fewer rows, or raise the limit with NODE_OPTIONS=--max-old-space-size=MIB.',
  });
}

export interface AskOptions extends RunControl {
  /** The request runs no native code and has nothing to save, so a signal may end the thread on the spot. */
  disposable?: boolean;
}

/** A worker whose script calls `serveRequests`. It takes one request at a time, and keeps the process alive only then. */
export class Thread<Request, Answer> {
  readonly #worker: Worker;
  readonly #cells = new Int32Array(new SharedArrayBuffer(8));
  #onReply?: (reply: Reply<Answer>) => void;
  #ending?: Error;

  #expiry?: NodeJS.Timeout;

  /** A thread of `script` that has this data: the spare one, if there is one. */
  static take<Request, Answer>(script: URL, data: unknown): Thread<Request, Answer> {
    const spare = spares.get(script.href) as Thread<Request, Answer> | undefined;
    spares.delete(script.href);
    const thread = spare?.alive ? spare : new Thread<Request, Answer>(script, []);
    clearTimeout(thread.#expiry);
    thread.#worker.postMessage({ data });
    return thread;
  }

  /** Loading takes a thread longer than a small job does, so this starts one ahead, for the next `take`. */
  static prestart(script: URL, preload: string[]): void {
    if (!spares.has(script.href)) new Thread(script, preload).release();
  }

  /** For threads that must inherit what this one has set since the spares started. */
  static dropSpares(): void {
    for (const spare of spares.values()) void spare.close();
    spares.clear();
  }

  private constructor(
    private readonly script: URL,
    preload: string[],
  ) {
    const workerData: ThreadData = { preload, cells: this.#cells };
    // The parent's flags, such as --input-type, are not meant for this script.
    this.#worker = new Worker(script, { workerData, execArgv: [], env: process.env });
    this.#worker.on('message', (reply: Reply<Answer>) => this.#onReply?.(reply));
    this.#worker.on('error', (error: Error) => this.#end(explainCrash(error)));
    this.#worker.on('exit', () => this.#end(new Error('A worker thread stopped.')));
    this.#worker.unref();
  }

  get alive(): boolean {
    return !this.#ending;
  }

  get idle(): boolean {
    return !this.#onReply;
  }

  async ask(request: Request, { signal, onProgress, disposable }: AskOptions = {}): Promise<Answer> {
    signal?.throwIfAborted();
    if (this.#ending) throw this.#ending;
    const { promise, resolve } = Promise.withResolvers<Exclude<Reply<Answer>, { event: unknown }>>();
    let stopped: { reason: unknown } | undefined;
    const stop = (reason: unknown): void => {
      stopped ??= { reason };
      Atomics.store(this.#cells, STOP, 1);
      if (disposable) void this.close();
      else this.#worker.postMessage(null);
    };
    const onAbort = (): void => stop(signal!.reason);

    Atomics.store(this.#cells, STOP, 0);
    this.#worker.postMessage({ request });
    this.#guard(!disposable);
    this.#worker.ref();
    signal?.addEventListener('abort', onAbort);
    this.#onReply = (reply) => {
      if (!('event' in reply)) return resolve(reply);
      try {
        if (!stopped) onProgress?.(reply.event);
      } catch (error) {
        stop(error);
      }
    };
    const reply = await promise;
    this.#onReply = undefined;
    signal?.removeEventListener('abort', onAbort);
    this.#worker.unref();
    this.#guard(false);
    if (stopped) throw stopped.reason;
    if ('answer' in reply) return reply.answer;
    throw 'error' in reply
      ? reply.error
      : new InputError(reply.refusal.code, reply.refusal.problem, reply.refusal);
  }

  /** Makes an idle thread the spare. */
  release(): void {
    const { href } = this.script;
    if (spares.has(href)) return void this.close();
    spares.set(href, this as Thread<unknown, unknown>);
    const expire = (): void => {
      if (spares.get(href) === this) spares.delete(href);
      void this.close();
    };
    this.#expiry = setTimeout(expire, SPARE_LIFE_MS).unref();
  }

  /** Whether the request in hand keeps the process alive. */
  hold(alive: boolean): void {
    if (alive) this.#worker.ref();
    else this.#worker.unref();
  }

  /** Only for a thread that is idle, or whose request is disposable. */
  async close(): Promise<void> {
    this.#worker.ref();
    await this.#worker.terminate();
  }

  #guard(isGuarded: boolean): void {
    process.off('exit', closeBeforeExit);
    if (isGuarded) guarded.add(this.#cells);
    else guarded.delete(this.#cells);
    if (guarded.size > 0) process.on('exit', closeBeforeExit);
  }

  #end(error: Error): void {
    this.#ending ??= error;
    this.#onReply?.({ error: this.#ending });
  }
}
