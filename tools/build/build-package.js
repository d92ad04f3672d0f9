// Builds one package: its AssemblyScript kernels, its TypeScript, and the files that it takes from the root.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buildKernels } from './build-kernels.js';

const [folder] = process.argv.slice(2);
await buildKernels(folder);
const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
try {
  execFileSync(process.execPath, [tsc, '-b', folder], { stdio: 'inherit' });
} catch {
  process.exit(1);
}

copyFileSync('LICENSE', join(folder, 'LICENSE'));
if (existsSync(join(folder, 'sample'))) {
  const study = readFileSync('studies/quickstart.yaml', 'utf8');
  writeFileSync(join(folder, 'dist', 'quickstart.yaml'), study.replace(`../${folder}/`, '../'));
}
