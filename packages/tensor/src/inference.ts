// A back end that only predicts. It uses no file, thread or Node module.
import type { Backend } from './backend.js';
import { onnxProgram } from './onnx/onnx-program.js';
import { sessionsOn, type OnnxRuntime } from './onnx/ort-sessions.js';

export type { OnnxRuntime };

/** Runs graphs on the CPU, through an onnxruntime-node or onnxruntime-web that the caller has loaded. */
export function inferenceBackend(ort: OnnxRuntime, threads: number): Omit<Backend, 'train'> {
  const sessions = sessionsOn(ort);
  const place = { device: 'cpu', threads } as const;
  return {
    name: 'onnx',
    ...place,
    compile: (outputs, fixed = {}, { int8 } = {}) => onnxProgram(sessions, outputs, { fixed, int8 }, place),
  };
}
