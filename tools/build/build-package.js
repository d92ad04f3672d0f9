// Builds one package: its AssemblyScript kernels, then its TypeScript.
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { buildKernels } from './build-kernels.js';

const [folder] = process.argv.slice(2);
await buildKernels(folder);
const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
try {
  execFileSync(process.execPath, [tsc, '-b', folder], { stdio: 'inherit' });
} catch {
  process.exitCode = 1;
}
