// Sessions on either build of ONNX Runtime: onnxruntime-node or onnxruntime-web. The caller loads it.
import type ort from 'onnxruntime-node';
import type { Device } from '../backend.js';
import type { Value } from '../tensor.js';
import { overflowTrial } from './byte-overflow.js';

const LOG_FATAL_ONLY = 4;

export type OnnxRuntime = Pick<typeof ort, 'InferenceSession' | 'Tensor'>;
type Alone = <Result>(work: () => Promise<Result>) => Promise<Result>;

export interface Place {
  device: Device;
  threads: number;
}

export interface Session {
  run(inputs: ort.Tensor[]): Promise<ort.Tensor[]>;
  dispose(): Promise<void>;
}

export interface Sessions {
  toOrt(value: Value): ort.Tensor;
  /** On WebGPU, the outputs from `keepFrom` on stay on the device. */
  openSession(
    graph: { model: Uint8Array; inputNames: string[]; outputNames: string[] },
    place: Place,
    keepFrom?: number,
  ): Promise<Session>;
}

export const fromOrt = ({ data, dims }: ort.Tensor): Value => ({ data, shape: dims }) as Value;

const atOnce: Alone = (work) => work();
/** A page that is not isolated has no such class. */
const isShared = (buffer: ArrayBufferLike): boolean => buffer[Symbol.toStringTag] === 'SharedArrayBuffer';

/** Work on WebGPU goes through `exclusively`. */
export function sessionsOn(
  { InferenceSession, Tensor }: OnnxRuntime,
  exclusively = atOnce,
): Sessions & { lacksVnni(): Promise<boolean> } {
  // The binding takes no array in shared memory.
  const toOrt = ({ data, shape }: Value): ort.Tensor =>
    new Tensor((isShared(data.buffer) ? data.slice() : data) as Float32Array, shape);
  let overflows: Promise<boolean> | undefined;

  async function bytesOverflow(): Promise<boolean> {
    const { model, inputNames, outputNames, feed, expected } = overflowTrial();
    const session = await InferenceSession.create(model, { intraOpNumThreads: 1 });
    const results = await session.run({ [inputNames[0]]: toOrt(feed) }).finally(() => session.release());
    return (results[outputNames[0]].data as Int32Array).some((value) => value !== expected);
  }

  const lacksVnni = (): Promise<boolean> => (overflows ??= bytesOverflow());

  return {
    toOrt,
    lacksVnni,
    async openSession({ model, inputNames, outputNames }, { device, threads }, keepFrom = Infinity) {
      const alone = device === 'webgpu' ? exclusively : atOnce;
      const kept = outputNames.slice(keepFrom).map((name) => [name, 'gpu-buffer' as const]);
      const needsGuard = device === 'cpu' && (await lacksVnni());
      const session = await alone(() =>
        InferenceSession.create(model, {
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
    },
  };
}
