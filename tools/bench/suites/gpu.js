// Checks a GPU against the CPU, then times it beside PyTorch. `--backend` and `--device` choose it.
import { chooseEngine } from '@covtinet/tensor';
import { rmSync } from 'node:fs';
import { compare, record } from '../../backends/compare.js';
import { python, workPath } from '../measure.js';
import networks from './networks.js';
import { JOBS, training } from './transformers.js';

/** Two calls of a CUDA loop, of which the first warms up. */
const TRANSFORMER_STEPS = 400;

async function check({ report }, { backend, device }) {
  rmSync(workPath('gpu-check'), { recursive: true, force: true });
  const reference = await record('onnx', 'cpu', workPath('gpu-check', 'cpu'));
  const checks = await compare(
    await record(backend, device, workPath('gpu-check', 'gpu'), { reference }),
    reference,
  );
  const worst = Math.max(...checks.map(({ gap }) => gap));
  report({ work: `${checks.length} checks against the CPU: the largest gap`, unit: '', ours: worst });
  const failed = checks.filter(({ agrees }) => !agrees);
  if (failed.length > 0) throw new Error(`These differ: ${JSON.stringify(failed)}`);
}

export default async function gpu(bench) {
  const { backend, device } = await chooseEngine(bench.engine);
  if (backend === 'onnx' && device === 'cpu')
    return console.log('There is no GPU to check; see covtinet doctor.');
  if (bench.wanted('check')) await check(bench, { backend, device });
  if (!process.env.COVTINET_PYTHON) return console.log('Timing needs COVTINET_PYTHON and COVTINET_DATA.');
  Object.assign(process.env, { BENCH_BACKEND: backend, BENCH_DEVICE: device });
  try {
    console.log(
      `${backend} on ${device}, beside PyTorch on ${(await python('peer_device.py', [])).stdout.trim()}`,
    );
    await networks(bench);
    const work = 'training step, RoBERTa';
    if (bench.wanted(work)) await training(bench, work, JOBS.RoBERTa, TRANSFORMER_STEPS);
  } finally {
    delete process.env.BENCH_BACKEND;
    delete process.env.BENCH_DEVICE;
  }
}
