import { InputError, type BackendOptions } from '@covtinet/core';
import type { Backend } from '../backend.js';
import { chooseEngine } from './choose-engine.js';
import { ENGINES } from './engines.js';

// ONNX Runtime reports usage unless this is set before it loads. Only the main thread can set it for native
// code, so it is set on import, before this package can start a worker.
process.env.ORT_DISABLE_TELEMETRY = '1';

const BACKENDS = {
  onnx: async () => (await import('../onnx/onnx-backend.js')).onnxBackend,
  tfjs: async () => (await import('../tfjs/tfjs-backend.js')).tfjsBackend,
};

/** A device that was named and cannot be used is an error: nothing falls back to another. */
export async function openBackend(options?: BackendOptions): Promise<Backend> {
  const engine = await chooseEngine(options);
  const { backend, device } = engine;
  try {
    return await (
      await BACKENDS[backend]()
    )(engine);
  } catch (cause) {
    // Native libraries put their source's path before the reason.
    const reason = (cause as Error).message
      .split('\n')[0]
      .replace(/^.*was false\. /, '')
      .replace(/[. ]*$/, '');
    const { remedy } = ENGINES.find((one) => one.backend === backend && one.device === device)!;
    throw new InputError('unavailable', `${backend} cannot run on ${device} here: ${reason}.`, {
      remedy,
      cause,
    });
  }
}
