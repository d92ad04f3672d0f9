import type { Backend } from '../backend.js';
import { HostTrainer } from '../host-trainer.js';
import { onnxProgram } from './onnx-program.js';

export function onnxBackend(threads: number): Backend {
  return {
    name: 'onnx',
    device: 'cpu',
    compile: (outputs, weights = {}) => onnxProgram(outputs, weights, { threads, fixed: true }),
    train: (state) =>
      new HostTrainer(state, (outputs, weights) => onnxProgram(outputs, weights, { threads, fixed: false })),
  };
}
