import type { InputErrorCode, InputErrorFacts } from '../errors.js';
import type { ProgressEvent } from '../progress.js';

export type Reply<Answer> =
  | { answer: Answer }
  | { event: ProgressEvent }
  | { error: unknown }
  | { refusal: { code: InputErrorCode; problem: string } & InputErrorFacts };

/** A thread gets its data once, before any request. Null only wakes its signal, for work that waits on that event. */
export type Message<Data, Request> = { data: Data } | { request: Request } | null;

export interface ThreadData {
  /** Modules to load while it waits. */
  preload: string[];
  /** Shared cells, at `STATE` and `STOP`. */
  cells: Int32Array;
}

/** The first cell holds a `ThreadState`. The second is 1 once the request in hand should stop. */
export const STATE = 0;
export const STOP = 1;

/** Stopping a thread inside native code aborts the process, so such a thread is only ever closed while idle. */
export const ThreadState = { idle: 0, busy: 1, closed: 2 } as const;
