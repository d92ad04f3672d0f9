import ort from 'onnxruntime-node';
import type { Device } from '../backend.js';
import { exclusively } from '../engine/gpu-lock.js';
import type { Value } from '../tensor.js';
import { overflowTrial } from './byte-overflow.js';

const LOG_FATAL_ONLY = 4;
// Failures come back as errors, and need not be printed too.
ort.env.logLevel = 'fatal';

export interface Place {
  device: Device;
  threads: number;
}

export interface Session {
  run(inputs: ort.Tensor[]): Promise<ort.Tensor[]>;
  dispose(): Promise<void>;
}

/** The binding takes no array in shared memory. */
export const toOrt = ({ data, shape }: Value): ort.Tensor =>
  new ort.Tensor((data.buffer instanceof SharedArrayBuffer ? data.slice() : data) as Float32Array, shape);
export const fromOrt = ({ data, dims }: ort.Tensor): Value => ({ data, shape: dims }) as Value;

let overflows: Promise<boolean> | undefined;

async function bytesOverflow(): Promise<boolean> {
  const { model, inputNames, outputNames, feed, expected } = overflowTrial();
  const session = await ort.InferenceSession.create(model, { intraOpNumThreads: 1 });
  const results = await session.run({ [inputNames[0]]: toOrt(feed) }).finally(() => session.release());
  return (results[outputNames[0]].data as Int32Array).some((value) => value !== expected);
}

/** On WebGPU, the outputs from `keepFrom` on stay on the device. */
export async function openSession(
  { model, inputNames, outputNames }: { model: Uint8Array; inputNames: string[]; outputNames: string[] },
  { device, threads }: Place,
  keepFrom = Infinity,
): Promise<Session> {
  const alone = device === 'webgpu' ? exclusively : <Result>(work: () => Promise<Result>) => work();
  const kept = outputNames.slice(keepFrom).map((name) => [name, 'gpu-buffer' as const]);
  const needsGuard = device === 'cpu' && (await (overflows ??= bytesOverflow()));
  const session = await alone(() =>
    ort.InferenceSession.create(model, {
      executionProviders: [device],
      intraOpNumThreads: threads,
      // Shapes change with every batch, so a remembered layout only costs memory.
      enableMemPattern: false,
      // This makes the weights of 8-bit products unsigned.
      ...(needsGuard && { extra: { session: { x64quantprecision: '1' } } }),
      logSeverityLevel: LOG_FATAL_ONLY,
      ...(kept.length > 0 && { preferredOutputLocation: Object.fromEntries(kept) }),
    }),
  );
  return {
    async run(inputs) {
      const results = await alone(() =>
        session.run(Object.fromEntries(inputs.map((x, index) => [inputNames[index], x]))),
      );
      return outputNames.map((name) => results[name]);
    },
    dispose: () => alone(() => session.release()),
  };
}
