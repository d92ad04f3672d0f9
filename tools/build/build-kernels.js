import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Options that a kernel's file name asks for: `*.shared.ts` runs on memory that threads share. */
const memoryFlags = (file) =>
  file.endsWith('.shared.ts') ? ['--enable', 'threads', '--sharedMemory', '--maximumMemory', '65536'] : [];

/**
 * Compiles each file directly inside `assembly/` to `dist/<name>.wasm.js`, a module that exports the kernel's bytes,
 * so that loading it reads no file. The host supplies the memory.
 */
export async function buildKernels(folder) {
  const sources = join(folder, 'assembly');
  if (!existsSync(sources)) return;
  const { default: asc } = await import('assemblyscript/asc');
  mkdirSync(join(folder, 'dist'), { recursive: true });
  for (const file of readdirSync(sources).filter((name) => name.endsWith('.ts'))) {
    const [name] = file.split('.');
    const writeFile = (output, bytes) =>
      writeFileSync(
        join(folder, 'dist', `${output}.js`),
        `export default Uint8Array.fromBase64('${bytes.toBase64()}');\n`,
      );
    const { error, stderr } = await asc.main(
      [
        join(sources, file),
        ...['--outFile', `${name}.wasm`],
        ...['-O3', '--noAssert', '--runtime', 'stub', '--use', 'abort=', '--importMemory'],
        ...['--enable', 'simd,relaxed-simd'],
        ...memoryFlags(file),
      ],
      { writeFile },
    );
    if (error) throw new Error(stderr.toString() || error.message);
  }
}
