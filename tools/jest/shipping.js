// Uses @covtinet/runtime as a user's project does: installed alone, built by a bundler, and run in Chromium.
import { bundleBytes, readModel } from '@covtinet/core/node';
import { execFile, spawn } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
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
    // A copy, since Vite's server gives out no file beyond the project. The other builds are large, and not used.
    cpSync(folder, join(project, 'node_modules/onnxruntime-web'), {
      recursive: true,
      filter: (path) =>
        basename(dirname(path)) !== 'dist' ||
        /^ort(\.wasm\.bundle|-wasm-simd-threaded\.wasm)/.test(basename(path)),
    });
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

/** Each makes a project ready, and gives the Vite command that shows it and the folder whose files are served. */
const BUILDS = {
  async vite(project) {
    await viteBuild(project);
    return ['preview', 'dist'];
  },
  'vite dev': () => ['dev', '.'],
  async esbuild(project) {
    const options = { bundle: true, splitting: true, format: 'esm', outdir: 'dist' };
    await require('esbuild').build({ absWorkingDir: project, entryPoints: ['main.js'], ...options });
    for (const file of ['index.html', 'node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm'])
      cpSync(join(project, file), join(project, 'dist', basename(file)));
    return ['preview', 'dist'];
  },
};

/** A page that opens every kind. Its `predict` gives a bundle's predictions, and the seconds that they took. */
export async function networksPage(project, bundler = 'vite') {
  mkdirSync(project, { recursive: true });
  installRuntime(project, { networks: true });
  writeFileSync(
    join(project, 'index.html'),
    '<!doctype html><script type="module" src="./main.js"></script>',
  );
  writeFileSync(
    join(project, 'main.js'),
    "import { open } from '@covtinet/runtime/networks'; globalThis.openBundle = open;",
  );
  const [command, served] = await BUILDS[bundler](project);
  const site = await visit(project, command);
  let count = 0;
  async function predict(bundle, texts) {
    const name = `${count++}.covtinet`;
    writeFileSync(join(project, served, name), bundle);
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
