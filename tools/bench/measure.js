// Times whole processes and takes their peak resident memory. Needs GNU time at /usr/bin/time.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pythonPath } from '../jest/references.js';
import { inRepository } from '../jest/sample.js';

/** A path in the benchmarks' folder, which git ignores and later runs reuse. */
export function workPath(...parts) {
  mkdirSync(inRepository('out/bench'), { recursive: true });
  return join(inRepository('out/bench'), ...parts);
}

export function folderBytes(folder) {
  const entries = readdirSync(folder, { recursive: true }).map((name) => statSync(join(folder, name)));
  return entries.reduce((total, entry) => total + (entry.isFile() ? entry.size : 0), 0);
}

/** Runs a program to its end. `stdin` and `stdout` may be file descriptors. */
export async function program(path, args, { env, cwd, stdin = 'ignore', stdout = 'pipe' } = {}) {
  const usage = workPath(`usage-${process.pid}`);
  const start = performance.now();
  const child = spawn('/usr/bin/time', ['-f', '%M', '-o', usage, path, ...args.map(String)], {
    cwd,
    env: { ...process.env, ...env },
    stdio: [stdin, stdout, 'pipe'],
  });
  const [output, errors, [status]] = await Promise.all([
    child.stdout ? text(child.stdout) : '',
    text(child.stderr),
    once(child, 'close'),
  ]);
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${path} ${args.join(' ')} failed:\n${errors}`);
  const megabytes = (Number(readFileSync(usage, 'utf8')) * 1024) / 1e6;
  rmSync(usage);
  return { seconds, megabytes, stdout: output };
}

/** Runs a script, named from the repository's root. */
export const node = (script, args, options) =>
  program(process.execPath, [inRepository(script), ...args], options);

export const covtinet = (args, options) => node('apps/experiment-runner/bin/covtinet.js', args, options);

/** Runs a script of tools/reference, with OpenBLAS free to pick its best kernels. */
export const python = (script, args, options = {}) =>
  program(pythonPath(), [inRepository(`tools/reference/${script}`), ...args], {
    ...options,
    env: { OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined, ...options.env },
  });
