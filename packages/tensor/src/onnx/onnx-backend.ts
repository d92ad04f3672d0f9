import { sizeOf } from '@covtinet/core';
import type { Backend } from '../backend.js';
import { ResidentTrainer } from '../device/resident-trainer.js';
import { HostTrainer } from '../host-trainer.js';
import { constant, input } from '../operations/leaves.js';
import { lstm } from '../operations/lstm.js';
import type { Tensor } from '../tensor.js';
import { LoopTrainer } from './loop-trainer.js';
import { onnxProgram } from './onnx-program.js';
import { lanesAt, replicatedSessions } from './replicas.js';
import { sessions, type Place } from './session.js';
import { webgpuResidence } from './webgpu-residence.js';

let residence: ReturnType<typeof webgpuResidence> | undefined;

/** The CUDA provider opens without cuDNN, and misses it only when an operator that needs it runs, as LSTM does. */
async function runRecurrence(place: Place): Promise<void> {
  const ones = (...shape: number[]): Tensor => constant(new Float32Array(sizeOf(shape)).fill(1), shape);
  const weights = { input: ones(4, 1), recurrent: ones(4, 1), bias: ones(4) };
  // With an input, the operator cannot be computed in advance on the CPU.
  const states = lstm(input('x', [1, 1, 1]), ones(1, 1), weights, { trainable: false });
  const program = await onnxProgram(sessions, [states], { fixed: {} }, place);
  await program.run({ x: { shape: [1, 1, 1], data: Float32Array.of(1) } }).finally(program.dispose);
}

/** Each of these fails at once if its device is missing. */
const TRAINERS: Record<Place['device'], (place: Place) => Promise<Backend['train']>> = {
  cpu:
    async (place) =>
    (state, fixed = {}) =>
      new HostTrainer(state, (outputs, changing) =>
        onnxProgram(sessions, outputs, { fixed, changing }, place),
      ),
  async cuda(place) {
    await runRecurrence(place);
    return (state, fixed = {}) => new LoopTrainer(state, fixed, place);
  },
  async webgpu(place) {
    const device = await (residence ??= webgpuResidence(place));
    return (state, fixed = {}) => new ResidentTrainer(device, state, fixed);
  },
};

export async function onnxBackend(place: Place): Promise<Backend> {
  return {
    name: 'onnx',
    device: place.device,
    threads: place.threads,
    lacksVnni: place.device === 'cpu' && (await sessions.lacksVnni()),
    async compile(outputs, fixed = {}, { int8, lanes: isSpread } = {}) {
      const lanes = isSpread ? lanesAt(place) : 1;
      const program = await onnxProgram(
        lanes > 1 ? replicatedSessions : sessions,
        outputs,
        { fixed, int8 },
        place,
      );
      return { ...program, lanes };
    },
    train: await TRAINERS[place.device](place),
  };
}
