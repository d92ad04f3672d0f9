// Builds one package: its AssemblyScript kernels, its TypeScript, its packed form if it has one, and the files that it takes from the root.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { buildKernels } from './build-kernels.js';

const [folder] = process.argv.slice(2);
await buildKernels(folder);
// TypeScript 7. The package named `typescript` is 6, whose API ts-jest, typescript-eslint and Nx need.
const tsc = fileURLToPath(new URL('bin/tsc', import.meta.resolve('@typescript/native/package.json')));
try {
  execFileSync(process.execPath, [tsc, '-b', folder], { stdio: 'inherit' });
} catch {
  process.exit(1);
}

const packing = resolve(folder, 'rolldown.config.js');
if (existsSync(packing)) {
  const [{ build }, { default: builds }] = await Promise.all([
    import('rolldown'),
    import(pathToFileURL(packing)),
  ]);
  await build(builds);
}

copyFileSync('LICENSE', join(folder, 'LICENSE'));
if (existsSync(join(folder, 'sample'))) {
  const study = readFileSync('studies/quickstart.yaml', 'utf8');
  writeFileSync(join(folder, 'dist', 'quickstart.yaml'), study.replace(`../${folder}/`, '../'));
}
