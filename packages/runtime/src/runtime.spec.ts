// These run the packed builds, which are what is published.
import { afterAll, describe, expect, test } from '@jest/globals';
import { load, train } from '@covtinet/classify';
import { bundleBytes, readModel } from '@covtinet/core/node';
import { shrink } from '@covtinet/shrink';
import { once } from 'node:events';
import { globSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inRepository, readSample } from '../../../tools/jest/sample.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';

// Node's own loader is many times faster than Jest's on files of this size.
const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);
const { open } = require('../dist/packed/networks/node.js');
const { open: openClassic } = require('../dist/packed/classic/index.js');

const scratch = scratchFolder();
const FIXTURES = inRepository('packages/classify/fixtures/');
const KEPT = inRepository('packages/runtime/fixtures/format-2.covtinet');
const CLASSIC = /svm|logistic|naive-bayes|tree|forest|blend/;
const bundleOf = async (folder) => bundleBytes(await readModel(folder));
const near = ({ scores, familiarity, ...rest }) => ({
  ...rest,
  familiarity: familiarity && expect.closeTo(familiarity, 2),
  scores: Object.fromEntries(
    Object.entries(scores).map(([label, score]) => [label, expect.closeTo(score, 4)]),
  ),
});

test.each(
  globSync(['format-2/*/model.json', 'format-1/{svm,ensemble,*-pca}/model.json'], { cwd: FIXTURES }).map(
    dirname,
  ),
)('a bundle of %s predicts as its folder did when it was saved', async (name) => {
  const { texts, predictions } = JSON.parse(readFileSync(`${FIXTURES}${name}.json`, 'utf8'));
  const bytes = await bundleOf(FIXTURES + name);
  for (const opener of CLASSIC.test(name) ? [open, openClassic] : [open]) {
    const model = await opener(bytes);
    // The first text is empty, for which format 1 gave an arbitrary answer.
    expect((await model.predict(texts)).slice(1)).toEqual(predictions.slice(1).map(near));
    await model.dispose();
  }
});

test('a bundle of the first format opens in every entry and in load', async () => {
  const { texts, predictions } = JSON.parse(readFileSync(KEPT.replace(/covtinet$/, 'json'), 'utf8'));
  for (const model of [await open(KEPT), await openClassic(readFileSync(KEPT)), await load(KEPT)]) {
    expect(await model.predict(texts)).toEqual(predictions.map(near));
    await model.dispose();
  }
});

test('tweets are read as the trainer reads them, with every emoji', async () => {
  const emoji = Object.keys(createRequire(import.meta.url)('unicode-emoji-json/data-by-emoji.json'));
  const texts = emoji.map((one, at) => `${one} ${['&eacute;t&eacute; @a', 'the https://a.b'][at % 2]}`);
  const examples = texts.map((text, at) => ({ text, label: 'abc'[at % 3] }));
  await using trained = await train(examples, { model: 'naive-bayes', normalize: 'tweet', threads: 1 });
  await trained.save(scratch('tweets'));
  const model = await openClassic(await bundleOf(scratch('tweets')));
  expect(await model.predict(texts, { top: 2, abstain: 0.2 })).toEqual(
    await trained.predict(texts, { top: 2, abstain: 0.2 }),
  );
});

test('a shrunk model opens in the classic entry', async () => {
  const sample = await readSample();
  const texts = sample.slice(40).map(({ text }) => text);
  const teacher = await open(await bundleOf(`${FIXTURES}format-2/svm`));
  await using small = await shrink(teacher, sample.slice(0, 40), { size: 0.02, threads: 1 });
  await small.save(scratch('small'));
  const model = await openClassic(await bundleOf(scratch('small')));
  expect(await model.predict(texts)).toEqual(await small.predict(texts));
});

test('overlapping calls to a network keep their own answers, and dispose waits for them', async () => {
  const model = await open(await bundleOf(`${FIXTURES}format-2/bilstm`));
  const texts = ['করোনা টিকা', 'খেলা', 'বৃষ্টি হয়েছে আজ'];
  const wanted = await model.predict(texts);
  const calls = texts.map((text) => model.predict([text]));
  await model.dispose();
  expect((await Promise.all(calls)).flat()).toEqual(wanted.map(near));
  await expect(model.predict(texts)).rejects.toThrow('disposed');
});

describe('sources', () => {
  const bytes = readFileSync(KEPT);
  const server = createServer(({ url }, response) => {
    if (url.startsWith('/missing')) response.statusCode = 404;
    response.end(
      url.startsWith('/model') ? bytes : url === '/cut' ? bytes.subarray(0, 99) : '<!doctype html>',
    );
  }).listen(0, '127.0.0.1');
  const listening = once(server, 'listening');
  const address = async (path) => (await listening, `http://127.0.0.1:${server.address().port}${path}`);
  afterAll(() => server.close());

  test.each([
    ['an ArrayBuffer', () => new Uint8Array(bytes).buffer],
    ['a view at an odd offset', () => Buffer.concat([Buffer.alloc(1), bytes]).subarray(1)],
    ['a Blob', () => new Blob([bytes])],
    ['a Response', () => new Response(bytes)],
    ['a promise of a Response', async () => fetch(await address('/model'))],
    ['a URL', async () => new URL(await address('/model'))],
    ['an address', () => address('/model')],
    ['a file URL', () => pathToFileURL(KEPT)],
  ])('%s opens', async (_, source) => {
    expect(await (await open(source())).predict(['টিকা'])).toEqual(
      await (await open(bytes)).predict(['টিকা']),
    );
  });

  test.each([
    ['/missing?signature=secret', '/missing: The server answered 404.'],
    ['/page', '/page: This is a web page, not a CovTiNet bundle.'],
    ['/cut', `/cut: This bundle is truncated: it has 99 of its ${bytes.length} bytes.`],
  ])('%s is refused by name', async (path, message) => {
    await expect(openClassic(await address(path))).rejects.toThrow(message);
  });

  test('so are a missing file, an altered bundle and what is no bundle', async () => {
    await expect(open(scratch('none'))).rejects.toMatchObject({ code: 'missing-file' });
    await expect(openClassic(bytes.with(-1, ~bytes.at(-1)))).rejects.toThrow('altered');
    await expect(openClassic(undefined)).rejects.toMatchObject({ code: 'bad-option' });
  });
});

test('a kind that an entry cannot run is refused with the remedy', async () => {
  await expect(openClassic(await bundleOf(`${FIXTURES}format-2/ensemble`))).rejects.toThrow(
    /"a-bilstm" model.*@covtinet\/runtime\/networks/,
  );
  const model = await readModel(KEPT);
  model.manifest.kind = 'later';
  await expect(open(await bundleBytes(model))).rejects.toThrow(/"later" model. Upgrade/);
});

test('the slim zod of the classic entry refuses what zod does, in the same words', async () => {
  const stored = await readModel(`${FIXTURES}format-2/svm`);
  const { manifest } = stored;
  const edits = [
    { labels: ['one'] },
    { prior: [1] },
    { seed: 'x' },
    ...[
      { wordNgrams: 9 },
      { charNgrams: [5, 2] },
      { features: [] },
      { normalize: 'x' },
      { stopWords: 1 },
    ].map((edit) => ({ preprocessing: { ...manifest.preprocessing, ...edit } })),
  ];
  const messageOf = (promise) => promise.then(undefined, (error) => error.message);
  for (const edit of edits) {
    const bytes = await bundleBytes({ ...stored, manifest: { ...manifest, ...edit } });
    expect(await messageOf(openClassic(bytes))).toEqual(await messageOf(open(bytes)));
    await expect(open(bytes)).rejects.toMatchObject({ code: 'bad-model' });
  }
  const models = [await openClassic(readFileSync(KEPT)), await open(KEPT)];
  for (const call of [['text'], [[1]], [[], { top: 0 }], [[], { abstain: 2 }], [[], { tpo: 1 }]]) {
    const [slim, whole] = await Promise.all(models.map((model) => messageOf(model.predict(...call))));
    expect([slim, typeof whole]).toEqual([whole, 'string']);
  }
});
