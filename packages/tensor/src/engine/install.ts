import { InputError, note, type RunControl } from '@covtinet/core';
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';

/** Each package's own install script, which a default install does not let run. */
const SCRIPTS = {
  'onnxruntime-node': ['script/install.js'],
  '@tensorflow/tfjs-node-gpu': ['scripts/install.js', 'gpu', 'download'],
};

/** Downloads ONNX Runtime's CUDA provider and, if its package is installed, TensorFlow's GPU build. */
export async function installGpuLibraries(control: RunControl = {}): Promise<void> {
  for (const [name, args] of Object.entries(SCRIPTS)) {
    const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
    const cwd = folders.map((folder) => join(folder, name)).find(existsSync);
    if (!cwd) continue;
    note(control, `Fetching the GPU libraries of ${name}.`);
    // tfjs's script calls node and node-pre-gyp by name, as it can under npm.
    const programs = [join(cwd, 'node_modules'), ...folders].map((folder) => join(folder, '.bin'));
    const PATH = [...programs, dirname(process.execPath), process.env.PATH].join(delimiter);
    const env = { ...process.env, PATH, ONNXRUNTIME_NODE_INSTALL: 'true' };
    await promisify(execFile)(process.execPath, args, {
      cwd,
      env,
      signal: control.signal,
      maxBuffer: Infinity,
    }).catch((cause: Error) => {
      control.signal?.throwIfAborted();
      const reason =
        /^\s*\w*Error: (.*)/m.exec(cause.message)?.[1] ?? cause.message.trim().split('\n').at(-1);
      throw new InputError(
        'download-failed',
        `The GPU libraries of ${name} could not be installed: ${reason}.`,
        {
          remedy: 'Check the network, and that its folder can be written.',
          cause,
        },
      );
    });
  }
}
