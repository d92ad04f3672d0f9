import { load } from '@covtinet/classify';
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { scoresOf } from './architectures.js';

/** Adam turns the rounding of a tiny gradient into a whole step, so training agrees less closely than one pass. */
const TOLERANCES = {
  operation: 1e-5,
  optimiser: 1e-4,
  loaded: 1e-5,
  reloaded: 1e-5,
  training: 2e-3,
  prediction: 2e-3,
};

/** Runs record.js in a process of its own. `reference` is the record of ONNX Runtime's CPU provider. */
export async function record(backend, device, folder, { reference, env } = {}) {
  mkdirSync(folder, { recursive: true });
  const args = [fileURLToPath(new URL('record.js', import.meta.url)), backend, device, folder];
  await promisify(execFile)(process.execPath, reference ? [...args, reference.folder] : args, {
    // NVIDIA's cards otherwise round the inputs of a matrix product to 10 bits.
    env: { ...process.env, NVIDIA_TF32_OVERRIDE: '0', ...env },
  });
  return { folder, ...JSON.parse(readFileSync(join(folder, 'record.json'), 'utf8')) };
}

/** The largest difference, relative to the largest expected number or to 1. */
function gap(found, expected) {
  if (found?.length !== expected.length || found.includes(null)) return Infinity;
  return (
    Math.max(...expected.map((value, at) => Math.abs(value - found[at]))) /
    Math.max(1, ...expected.map(Math.abs))
  );
}

/** Every check's gap from the reference. Under "reloaded", the CPU predicts with what the other engine trained. */
export async function compare({ folder, numbers }, reference) {
  const gaps = Object.entries(reference.numbers).map(([check, expected]) => [
    check,
    gap(numbers[check], expected),
  ]);
  for (const check of Object.keys(numbers).filter((name) => name.startsWith('prediction '))) {
    const [, name] = check.split(' ');
    const model = await load(join(folder, name), { device: 'cpu' });
    gaps.push([`reloaded ${name}`, gap(await scoresOf(model), numbers[check])]);
    await model.dispose();
  }
  return gaps.map(([check, size]) => ({ check, gap: size, agrees: size <= TOLERANCES[check.split(' ')[0]] }));
}
