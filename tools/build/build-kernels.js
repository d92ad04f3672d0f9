import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** Options that a kernel's file name asks for: `*.shared.ts` runs on memory that threads share. */
const memoryFlags = (file) =>
  file.endsWith('.shared.ts') ? ['--enable', 'threads', '--sharedMemory', '--maximumMemory', '65536'] : [];

/** Compiles each file directly inside `assembly/` to `dist/<name>.wasm`. The host supplies the memory. */
export async function buildKernels(folder) {
  const sources = join(folder, 'assembly');
  if (!existsSync(sources)) return;
  const { default: asc } = await import('assemblyscript/asc');
  for (const file of readdirSync(sources).filter((name) => name.endsWith('.ts'))) {
    const [name] = file.split('.');
    const { error, stderr } = await asc.main([
      join(sources, file),
      ...['--outFile', join(folder, 'dist', `${name}.wasm`)],
      ...['-O3', '--noAssert', '--runtime', 'stub', '--use', 'abort=', '--importMemory'],
      ...['--enable', 'simd,relaxed-simd'],
      ...memoryFlags(file),
    ]);
    if (error) throw new Error(stderr.toString() || error.message);
  }
}
