import type { Backend } from '../backend.js';
import { ResidentTrainer } from '../device/resident-trainer.js';
import { HostTrainer } from '../host-trainer.js';
import { constant } from '../operations/leaves.js';
import { LoopTrainer } from './loop-trainer.js';
import { onnxProgram } from './onnx-program.js';
import type { Place } from './session.js';
import { webgpuResidence } from './webgpu-residence.js';

let residence: ReturnType<typeof webgpuResidence> | undefined;

/** Each of these fails at once if its device is missing. */
const TRAINERS: Record<Place['device'], (place: Place) => Promise<Backend['train']>> = {
  cpu:
    async (place) =>
    (state, fixed = {}) =>
      new HostTrainer(state, (outputs, changing) => onnxProgram(outputs, { fixed, changing }, place)),
  async cuda(place) {
    await (await onnxProgram([constant(Float32Array.of(0))], { fixed: {} }, place)).dispose();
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
    compile: (outputs, fixed = {}, { int8 } = {}) => onnxProgram(outputs, { fixed, int8 }, place),
    train: await TRAINERS[place.device](place),
  };
}
