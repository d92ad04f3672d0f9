// Uses @covtinet/runtime as a user's project does: installed alone, built by a bundler, and run in Chromium.
import { bundleBytes, readModel } from '@covtinet/core/node';
import { execFile, spawn } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { inRepository } from './sample.js';
import { freePort, started } from './servers.js';

const RUNTIME = inRepository('packages/runtime');
const require = createRequire(join(RUNTIME, 'package.json'));
const VITE = join(dirname(require.resolve('vite/package.json')), 'bin/vite.js');

export const bundleOf = async (folder) => bundleBytes(await readModel(folder));

/** Puts the files that the package publishes into a project, with onnxruntime-web if asked. */
export function installRuntime(project, { networks = false } = {}) {
  const { files } = JSON.parse(readFileSync(join(RUNTIME, 'package.json'), 'utf8'));
  for (const file of ['package.json', ...files])
    cpSync(join(RUNTIME, file), join(project, 'node_modules/@covtinet/runtime', file), { recursive: true });
  if (networks) {
    const folder = dirname(dirname(require.resolve('onnxruntime-web')));
    symlinkSync(folder, join(project, 'node_modules/onnxruntime-web'), 'junction');
  }
}

const asUser = (cwd) => ({ cwd, env: { ...process.env, NODE_ENV: undefined } });

export const viteBuild = (project) => promisify(execFile)(process.execPath, [VITE, 'build'], asUser(project));

export const launchChromium = () =>
  chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });

/** Shows a Vite project in Chromium: its build (`preview`), or its source (`dev`). */
export async function visit(project, command = 'preview') {
  await using stack = new AsyncDisposableStack();
  const port = await freePort();
  const server = spawn(
    process.execPath,
    [VITE, command, '--host', '127.0.0.1', '--port', port],
    asUser(project),
  );
  stack.use(await started(server, server.stdout, '127.0.0.1'));
  const page = await stack.use(await launchChromium()).newPage();
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(`http://127.0.0.1:${port}/`);
  return Object.assign(stack.move(), { page, requests });
}

const ANY_KIND = `<!doctype html><script type="module">
  import { open } from '@covtinet/runtime/networks';
  globalThis.openBundle = open;
</script>`;

/** A page that opens every kind. Its `predict` gives a bundle's predictions, and the seconds that they took. */
export async function networksPage(project) {
  mkdirSync(project, { recursive: true });
  installRuntime(project, { networks: true });
  writeFileSync(join(project, 'index.html'), ANY_KIND);
  await viteBuild(project);
  const site = await visit(project);
  let count = 0;
  async function predict(bundle, texts) {
    const name = `${count++}.covtinet`;
    writeFileSync(join(project, 'dist', name), bundle);
    const answer = await site.page.evaluate(
      async ([name, texts]) => {
        const model = await globalThis.openBundle(name);
        const start = performance.now();
        const predictions = await model.predict(texts);
        const seconds = (performance.now() - start) / 1000;
        await model.dispose();
        return JSON.stringify({ predictions, seconds });
      },
      [name, texts],
    );
    return JSON.parse(answer);
  }
  return Object.assign(site, { predict });
}
