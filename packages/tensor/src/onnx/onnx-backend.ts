import type { Backend } from '../backend.js';
import { HostTrainer } from '../host-trainer.js';
import { onnxProgram } from './onnx-program.js';

export function onnxBackend(threads: number): Backend {
  return {
    name: 'onnx',
    device: 'cpu',
    compile: (outputs, fixed = {}, { int8 } = {}) =>
      onnxProgram(outputs, { fixed, changing: {}, int8, threads }),
    train: (state, fixed = {}) =>
      new HostTrainer(state, (outputs, changing) => onnxProgram(outputs, { fixed, changing, threads })),
  };
}
