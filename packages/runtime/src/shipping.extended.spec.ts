// The package as it is published, in bundlers, Chromium and workerd.
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { load } from '@covtinet/classify';
import { Random } from '@covtinet/core';
import { nodeFileTrace } from '@vercel/nft';
import { build } from 'esbuild';
import { execFileSync, spawn } from 'node:child_process';
import { cpSync, globSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { isOurs, manifestOf } from '../../../tools/checks/manifests.js';
import { forRelease } from '../../../tools/jest/release.js';
import { inRepository, readSample } from '../../../tools/jest/sample.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { freePort, started } from '../../../tools/jest/servers.js';
import { bundleOf, installRuntime, networksPage, visit, viteBuild } from '../../../tools/jest/shipping.js';

const scratch = scratchFolder();
const fixture = (name) => inRepository(`packages/classify/fixtures/format-2/${name}`);
const MAX_GZIPPED = 60_000;

/** New texts, of the sample's words in a random order. */
const words = (await readSample()).flatMap(({ text }) => text.split(' '));
const random = new Random(1);
const TEXTS = Array.from({ length: 1000 }, () =>
  Array.from({ length: random.below(16) }, () => words[random.below(words.length)]).join(' '),
);

async function expectNodesAnswers(name, found) {
  await using model = await load(fixture(name), { device: 'cpu', threads: 1 });
  const wanted = await model.predict(TEXTS);
  const labelsOf = (predictions) => predictions.map(({ label, labels }) => labels ?? label);
  expect(labelsOf(found)).toEqual(labelsOf(wanted));
  const gaps = wanted.flatMap(({ scores }, row) =>
    model.labels.map((label) => Math.abs(scores[label] - found[row].scores[label])),
  );
  expect(Math.max(...gaps)).toBeLessThan(1e-4);
}

async function projectFrom(example, model, folder = example) {
  const project = scratch(folder);
  cpSync(inRepository(`examples/${example}`), project, { recursive: true });
  installRuntime(project);
  writeFileSync(join(project, 'model.covtinet'), await bundleOf(fixture(model)));
  return project;
}

const bundleText = async (contents, resolveDir, options) =>
  (
    await build({
      stdin: { contents, resolveDir },
      bundle: true,
      write: false,
      logLevel: 'silent',
      ...options,
    })
  ).outputFiles[0].text;

test('it installs under 1 MB, with no dependency, and esbuild makes under 60 kB of it', async () => {
  installRuntime(scratch('alone'));
  const files = globSync(scratch('alone/**/*.*'));
  expect(files.reduce((total, file) => total + statSync(file).size, 0)).toBeLessThan(1e6);
  expect(JSON.parse(readFileSync(inRepository('packages/runtime/package.json'))).dependencies).toEqual({});
  const code = await bundleText("export { open } from '@covtinet/runtime'", scratch('alone'), {
    minify: true,
  });
  expect(gzipSync(code).length).toBeLessThan(MAX_GZIPPED);
  expect(code).not.toMatch(/WebAssembly|\bimport\(|\bFunction\(/);
});

test.each(['preview', ...forRelease(['dev'])])(
  'the Vite example labels what is typed (%s)',
  async (command) => {
    const project = await projectFrom('vite', 'svm', `vite-${command}`);
    expect((await viteBuild(project)).stderr).toBe('');
    const scripts = globSync(join(project, 'dist/**/*.js')).map((file) => readFileSync(file));
    expect(gzipSync(Buffer.concat(scripts)).length).toBeLessThan(MAX_GZIPPED);

    await using model = await load(fixture('svm'), { threads: 1 });
    const [{ label, scores }] = await model.predict([TEXTS[1]]);
    await using site = await visit(project, command);
    await site.page.fill('textarea', TEXTS[1]);
    expect(await site.page.textContent('output')).toBe(`${label} (${Math.round(100 * scores[label])}%)`);
  },
);

describe('Chromium', () => {
  let site;
  beforeAll(async () => void (site = await networksPage(scratch('networks'))));
  afterAll(() => site?.disposeAsync());

  test('loads ONNX Runtime for no classic model', async () => {
    await expectNodesAnswers('svm', (await site.predict(await bundleOf(fixture('svm')), TEXTS)).predictions);
    expect(site.requests.filter((url) => /ort[.-]|inference/.test(url))).toEqual([]);
  });

  const usual = ['encoder'];
  const others = globSync('*/model.json', { cwd: fixture('') })
    .map((file) => file.split(/[\\/]/)[0])
    .filter((name) => !usual.includes(name));
  test.each([...usual, ...forRelease(others)])("gives Node's labels for 1,000 texts: %s", async (name) => {
    await expectNodesAnswers(name, (await site.predict(await bundleOf(fixture(name)), TEXTS)).predictions);
    expect(site.requests.filter((url) => !url.startsWith(site.page.url()))).toEqual([]);
  });
});

for (const bundler of forRelease(['esbuild', 'vite dev']))
  test(`a network runs in Chromium under ${bundler}`, async () => {
    await using site = await networksPage(scratch(bundler.replace(' ', '-')), bundler);
    await expectNodesAnswers('cnn', (await site.predict(await bundleOf(fixture('cnn')), TEXTS)).predictions);
  });

// Word vectors are the one feature whose training uses Wasm too.
test.each(['svm-vectors', ...forRelease(['svm', 'forest'])])(
  'the edge example runs %s in workerd',
  async (name) => {
    const cwd = await projectFrom('edge', name, `edge-${name}`);
    const { main, compatibility_date: date } = JSON.parse(readFileSync(join(cwd, 'wrangler.json')));
    // As Wrangler bundles it.
    const options = { format: 'esm', conditions: ['workerd', 'worker', 'browser'], external: ['*.covtinet'] };
    writeFileSync(
      join(cwd, 'built.js'),
      await bundleText(readFileSync(join(cwd, main), 'utf8'), cwd, options),
    );
    const port = await freePort();
    writeFileSync(
      join(cwd, 'config.capnp'),
      `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [(name = "main", worker = (compatibilityDate = "${date}", modules = [
        (name = "built.js", esModule = embed "built.js"), (name = "model.covtinet", data = embed "model.covtinet")]))],
      sockets = [(name = "http", address = "127.0.0.1:${port}", service = "main")]);`,
    );
    const workerd = createRequire(import.meta.url)('workerd').default;
    const server = spawn(workerd, ['serve', 'config.capnp', '--control-fd=3'], {
      cwd,
      stdio: ['ignore', 'inherit', 'inherit', 'pipe'],
    });
    await using _running = await started(server, server.stdio[3], 'listen');
    const post = (body) => fetch(`http://127.0.0.1:${port}`, { method: 'POST', body });
    const answers = await Promise.all(
      [0, 250, 500, 750].map(async (first) =>
        (await post(JSON.stringify({ texts: TEXTS.slice(first, first + 250) }))).json(),
      ),
    );
    await expectNodesAnswers(
      name,
      answers.flatMap(({ predictions }) => predictions),
    );
    expect([(await post('{')).status, (await post('x'.repeat(100_001))).status]).toEqual([400, 413]);
  },
);

test.each(['classifiers-classic', 'embeddings-word2vec', 'ensemble-voting', 'serve'])(
  '%s installs neither ONNX Runtime nor a reader of tables',
  (name) => {
    const needed = new Set([`@covtinet/${name}`]);
    for (const one of needed) {
      if (!isOurs(one)) continue;
      for (const other of Object.keys(manifestOf(one.replace('@covtinet', 'packages')).dependencies))
        needed.add(other);
    }
    expect([...needed]).toContain('zod');
    expect([...needed].filter((one) => /onnx|excel|papaparse|parquet/.test(one))).toEqual([]);
  },
);

test('vote bundles for a browser', async () => {
  const entry =
    "import { vote } from '@covtinet/ensemble-voting'; globalThis.result = vote('min', [[1, 3], [2, 1]]);";
  const scope = {};
  new Function('globalThis', await bundleText(entry, inRepository('')))(scope);
  expect(scope.result).toEqual([expect.closeTo(0.5), expect.closeTo(0.5)]);
});

const TRACED = ['open', 'load'].flatMap((verb) => ['svm-vectors', 'covtinet'].map((model) => [verb, model]));

for (const [verb, model] of forRelease(TRACED))
  test(`what @vercel/nft traces is enough to ${verb} ${model}`, async () => {
    const base = inRepository('');
    const { fileList } = await nodeFileTrace([inRepository(`packages/runtime/fixtures/${verb}.js`)], {
      base,
    });
    const deployed = scratch(`traced-${verb}-${model}`);
    mkdirSync(deployed);
    for (const file of fileList)
      cpSync(join(base, file), join(deployed, file), { verbatimSymlinks: true, recursive: true });
    writeFileSync(scratch(`${model}.covtinet`), await bundleOf(fixture(model)));
    const printed = execFileSync(
      process.execPath,
      [join(deployed, `packages/runtime/fixtures/${verb}.js`), scratch(`${model}.covtinet`)],
      { input: JSON.stringify(TEXTS), maxBuffer: 1e7 },
    );
    await expectNodesAnswers(model, JSON.parse(printed));
  });
