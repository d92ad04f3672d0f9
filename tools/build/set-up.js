// Installs dependencies when they are missing or stale, then builds whatever changed.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function npm(label, ...args) {
  console.error(label);
  const { status, stdout, stderr } = spawnSync(process.execPath, [process.env.npm_execpath, ...args], {
    encoding: 'utf8',
    // Without this, onnxruntime-node downloads GPU libraries under an npm that ignores `allowScripts`.
    env: { ONNXRUNTIME_NODE_INSTALL: 'skip', ...process.env },
  });
  if (status === 0) return;
  console.error(stdout, stderr);
  process.exit(status ?? 1);
}

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  npm('Installing dependencies…', 'install', '--no-save', '--include=dev', '--loglevel=error');
}
npm('Building…', 'run', 'build');
