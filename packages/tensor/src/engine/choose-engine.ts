import {
  InputError,
  parseOptions,
  predictionOptions,
  type EngineSettings,
  type PredictionOptions,
} from '@covtinet/core';
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { ENGINES, type Engine } from './engines.js';

const PROBE = fileURLToPath(new URL('../../dist/engine/probe.js', import.meta.url));
const PROBE_TIMEOUT_MS = 60_000;
/** On Linux, a machine with none of these has no GPU, and is spared the probes. */
const GPU_FILES = ['/dev/nvidiactl', '/dev/dri', '/dev/dxg'];

export interface EngineCheck extends Engine {
  usable: boolean;
  /** Whether `auto` would take it, for its back end. */
  chosen: boolean;
  /** Billions of operations a second in a matrix product, copies included. */
  gflops?: number;
  problem?: string;
  remedy?: string;
}

type Finding = Pick<EngineCheck, 'gflops' | 'problem' | 'remedy'>;

const findings = new Map<Engine, Promise<Finding>>();

/** A bad driver can hang or abort its process, so each engine is tried in one of its own. */
function probe(engine: (typeof ENGINES)[number]): Promise<Finding> {
  const run = async (): Promise<Finding> => {
    const args = [PROBE, engine.backend, engine.device];
    const { stdout } = await promisify(execFile)(process.execPath, args, { timeout: PROBE_TIMEOUT_MS });
    return JSON.parse(stdout);
  };
  const failed = { problem: 'Its check crashed or hung.', remedy: engine.remedy };
  return findings.getOrInsertComputed(engine, () => run().catch(() => failed));
}

/** A software adapter is the CPU with more steps, so it never passes; nor does a GPU too small to help. */
async function best(backend: Engine['backend']): Promise<Engine> {
  const engines = ENGINES.filter((engine) => engine.backend === backend);
  const cpu = engines.pop()!;
  for (const engine of engines) {
    const { gflops } = await probe(engine);
    if (gflops && gflops > ((await probe(cpu)).gflops ?? 0)) return engine;
  }
  return cpu;
}

/** Tries every back end on every device. */
export async function checkEngines(): Promise<EngineCheck[]> {
  const checks = [];
  for (const engine of ENGINES) {
    const [{ backend, device }, finding] = [engine, await probe(engine)];
    const usable = !finding.problem;
    checks.push({ backend, device, usable, chosen: usable && (await best(backend)) === engine, ...finding });
  }
  return checks;
}

/** The options with `auto` settled. Call it on the main thread before a worker opens the back end. */
export async function chooseEngine(options?: PredictionOptions): Promise<EngineSettings & Engine> {
  const settings = parseOptions(predictionOptions, options);
  const { backend, int8 } = settings;
  const mayHaveGpu = !int8 && (process.platform !== 'linux' || GPU_FILES.some((path) => existsSync(path)));
  const device =
    settings.device !== 'auto' ? settings.device : mayHaveGpu ? (await best(backend)).device : 'cpu';
  if (!ENGINES.some((engine) => engine.backend === backend && engine.device === device))
    throw new InputError('bad-option', `${backend} has no ${device} device.`, {
      remedy: 'Set `backend` to onnx.',
    });
  if (int8 && (backend !== 'onnx' || device !== 'cpu'))
    throw new InputError('bad-option', '8-bit weights run only with onnx on the CPU.', {
      remedy: 'Leave out `int8`.',
    });
  if (backend === 'tfjs') {
    // TensorFlow takes its settings from the environment, once, when it loads.
    process.env.TF_CPP_MIN_LOG_LEVEL ??= '3';
    process.env.TF_NUM_INTRAOP_THREADS = String(settings.threads);
    if (device === 'cpu') process.env.CUDA_VISIBLE_DEVICES = '-1';
  }
  return { ...settings, device };
}
