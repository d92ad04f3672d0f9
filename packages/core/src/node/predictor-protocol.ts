import type { InputErrorCode } from '../errors.js';

/** What a prediction thread computes for a chunk of texts. */
export interface Scored {
  /** [texts, labels] */
  probabilities: Float64Array;
  /** Remarks for the user, such as "were cut short", each with the positions of the texts that it is about. */
  remarks: Record<string, number[]>;
}

export type Reply =
  | { scored: Scored }
  | { error: unknown }
  | { refusal: { code: InputErrorCode; problem: string; remedy?: string } };

export interface ThreadData<Model> {
  model: Model;
  threads: number;
  /** One shared cell, holding a `ThreadState`. */
  state: Int32Array;
}

/** Stopping a thread inside native code aborts the process, so a thread is only ever closed while idle. */
export const ThreadState = { idle: 0, busy: 1, closed: 2 } as const;
