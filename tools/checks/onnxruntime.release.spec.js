// ONNX Runtime is declared as a range, since transformers.js pins an older one and two cannot load in one process.
import { beforeAll, expect, test } from '@jest/globals';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { scratchFolder } from '../jest/scratch.js';
import { manifestOf } from './manifests.js';
import { copyRepository, emptyProject, npm, run } from './registry.js';

const scratch = scratchFolder();
const copy = scratch('repository');
const range = manifestOf('packages/tensor').dependencies['onnxruntime-node'];

beforeAll(async () => {
  await copyRepository(copy);
  await npm(copy, 'run', 'build');
});

test.each([
  ['oldest', range.replace('^', '')],
  ['newest', range],
])('the networks pass their tests on the %s version in the range', async (end, wanted) => {
  await npm(emptyProject(scratch(end)), 'install', `onnxruntime-node@${wanted}`);
  const installed = scratch(end, 'node_modules/onnxruntime-node');
  rmSync(scratch('repository/node_modules/onnxruntime-node'));
  symlinkSync(installed, scratch('repository/node_modules/onnxruntime-node'));
  const found = await run(
    `${copy}/packages/tensor`,
    process.execPath,
    '-p',
    "require.resolve('onnxruntime-node')",
  );
  expect(found).toContain(installed);
  const specs = ['tensor', 'training', 'classify', 'transformer-finetune'].map((name) => `packages/${name}/`);
  // The export's spec loads transformers.js, and so its own version.
  const others = String.raw`--testPathIgnorePatterns=(export-model|extended|release)\.spec`;
  await expect(npm(copy, 'run', 'jest', '--', ...specs, others)).resolves.toBeDefined();
});

test('npm can share one version with the latest transformers.js', async () => {
  const cwd = emptyProject(scratch('shared'));
  await npm(cwd, 'pkg', 'set', `dependencies.onnxruntime-node=${range}`);
  await npm(cwd, 'install', '--package-lock-only', '@huggingface/transformers@latest');
  await npm(cwd, 'dedupe', '--package-lock-only');
  const { packages } = JSON.parse(readFileSync(`${cwd}/package-lock.json`, 'utf8'));
  expect(Object.keys(packages).filter((path) => path.endsWith('/onnxruntime-node'))).toHaveLength(1);
});
