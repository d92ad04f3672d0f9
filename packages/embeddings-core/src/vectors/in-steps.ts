import { setImmediate } from 'node:timers/promises';
import type { RunControl } from '@covtinet/core';

export interface Steps {
  stage: string;
  unit: string;
  total: number;
  /** Items between two chances to report, to abort and to run other tasks. */
  step?: number;
}

/** Calls `work` for 0 … total - 1 without holding the event loop for long. */
export async function inSteps(
  { stage, unit, total, step = 4096 }: Steps,
  { signal, onProgress }: RunControl,
  work: (index: number) => void,
): Promise<void> {
  for (let done = 0; done < total;) {
    signal?.throwIfAborted();
    for (const end = Math.min(total, done + step); done < end; done++) work(done);
    onProgress?.({ type: 'progress', stage, done, total, unit });
    await setImmediate();
  }
}
