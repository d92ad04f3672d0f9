import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const launcher = fileURLToPath(
  new URL('../../apps/experiment-runner/bin/covtinet.js', import.meta.url),
);

/** Runs the built command line to its end, and returns its `status`, `stdout` and `stderr`. */
export function covtinet(args, { input = '', cwd, env } = {}) {
  return spawnSync(process.execPath, [launcher, ...args.map(String)], {
    input,
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
}

/** Runs the command line as the `"$@"` of a POSIX shell's `script`, which can redirect it or limit it. */
export function covtinetInShell(script, args, { cwd, env } = {}) {
  return spawnSync('sh', ['-c', script, 'sh', process.execPath, launcher, ...args.map(String)], {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
  });
}
