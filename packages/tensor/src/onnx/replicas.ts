// Copies of a session on worker threads. Much of a small batch's work is in steps that ONNX Runtime runs on one thread,
// so several batches at once are done sooner than each in turn on every thread.
import { shareable } from '@covtinet/core';
import { Thread } from '@covtinet/core/node';
import type { Value } from '../tensor.js';
import type { Emitted } from './emit.js';
import type { Sessions } from './ort-sessions.js';
import { fromOrt, toOrt, type Place } from './session.js';

const SCRIPT = new URL('../../dist/onnx/replica.worker.js', import.meta.url);
/** Each has its own copy of the weights, so past this many, further cores go to threads within them. */
const MAX_REPLICAS = 4;

export type ReplicaData = Omit<Emitted, 'leaves'> & { place: Place };

/** How many runs may be under way at once. */
export const lanesAt = ({ device, threads }: Place): number =>
  device === 'cpu' ? Math.min(MAX_REPLICAS, threads) : 1;

export const replicatedSessions: Sessions = {
  toOrt,
  async openSession(emitted, whole) {
    const length = lanesAt(whole);
    const place = { device: whole.device, threads: Math.floor(whole.threads / length) };
    const data: ReplicaData = { ...emitted, model: shareable(emitted.model), place };
    const replicas = Array.from({ length }, () => Thread.take<Value[], Value[]>(SCRIPT, data));
    return {
      run: async (inputs) => (await replicas.find(({ idle }) => idle)!.ask(inputs.map(fromOrt))).map(toOrt),
      dispose: async () => void (await Promise.all(replicas.map((replica) => replica.close()))),
    };
  },
};
