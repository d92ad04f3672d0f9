import { flushCompileCache } from 'node:module';
import { parentPort, workerData } from 'node:worker_threads';
import { InputError } from '../errors.js';
import type { RunControl } from '../progress.js';
import { STATE, STOP, ThreadState, type Message, type Reply, type ThreadData } from './thread-protocol.js';

/** A thread that is computing gets no messages, so this signal looks at the shared cell whenever it is asked. */
function sharedSignal(cells: Int32Array): AbortSignal {
  const controller = new AbortController();
  const { signal } = controller;
  const isStopped = (): boolean => {
    if (Atomics.load(cells, STOP) === 1) controller.abort();
    return Reflect.get(AbortSignal.prototype, 'aborted', signal);
  };
  const throwIfAborted = (): void => {
    if (isStopped()) throw signal.reason;
  };
  return Object.defineProperties(signal, {
    aborted: { get: isStopped },
    throwIfAborted: { value: throwIfAborted },
  });
}

function failureOf(error: unknown): Reply<never> {
  if (!(error instanceof InputError)) return { error };
  const { code, problem, file, line, remedy } = error;
  return { refusal: { code, problem, file, line, remedy } };
}

/** The body of a `Thread`. Native code may be loaded and run only within `answer`. */
export function serveRequests<Data, Request, Answer>(
  answer: (request: Request, data: Data, control: Required<RunControl>) => Promise<Answer>,
): void {
  const { preload, cells } = workerData as ThreadData;
  // A fault shows again when the module is really needed.
  for (const url of preload) import(url).catch(() => undefined);
  let data: Data;
  const send = (reply: Reply<Answer>): void => parentPort!.postMessage(reply);
  let signal = sharedSignal(cells);

  parentPort!.on('message', async (message: Message<Data, Request>) => {
    if (!message) return void signal.aborted;
    if ('data' in message) return void ({ data } = message);
    if (Atomics.compareExchange(cells, STATE, ThreadState.idle, ThreadState.busy) === ThreadState.closed)
      return;
    signal = sharedSignal(cells);
    const reply = await answer(message.request, data, {
      signal,
      onProgress: (event) => send({ event }),
    }).then((result) => ({ answer: result }), failureOf);
    Atomics.store(cells, STATE, ThreadState.idle);
    Atomics.notify(cells, STATE);
    // A thread is ended from outside, so it would never save what it has compiled.
    flushCompileCache();
    send(reply);
  });
}
