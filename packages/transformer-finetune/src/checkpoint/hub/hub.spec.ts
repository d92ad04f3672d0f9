import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { homedir } from 'node:os';
import { digest, filesIn, listen, mockHub, sendBytes } from '../../../../../tools/jest/mock-hub.js';
import { scratchFolder } from '../../../../../tools/jest/scratch.js';
import { tinyCheckpoint, twoScriptWords } from '../../../../../tools/jest/tiny-checkpoint.js';
import { downloadSize } from '../download-size.js';
import { packEncoder } from '../pack-encoder.js';
import { hubSettings } from './settings.js';

const path = scratchFolder();
const [MAIN, OLD] = ['c0'.repeat(20), 'd1'.repeat(20)];
const WEIGHTS = 'model.safetensors';
const { bengali, greek } = twoScriptWords();
const BENGALI = { texts: [bengali[0]] };
let hub, files, whole, pruned;
let homes = 0;

/** A digest of the weights that were read. */
async function fetchModel(reference = 'team/open', options = {}, control = {}) {
  const { parts } = await packEncoder(`hf:${reference}`, { int8: false, ...options }, control);
  return digest('sha1', ...Object.values(parts.encoder).map(({ data }) => Buffer.from(data.buffer)));
}
const inCache = (...parts) => [process.env.HF_HOME, 'hub', 'models--team--open', ...parts].join('/');
const forWeights = () => hub.requests.filter(({ file, method }) => file === WEIGHTS && method === 'GET');
const goDown = () => (hub.intercept = (_, response) => response.destroy());

beforeAll(async () => {
  // The Bengali rows lie in four runs among the Greek ones.
  const words = [0, 1, 2, 3].flatMap((run) => [
    ...greek.slice(2000 * run, 2000 * (run + 1)),
    ...bengali.slice(16 * run, 16 * (run + 1)),
  ]);
  await tinyCheckpoint(path('main'), { words });
  await tinyCheckpoint(path('other'), { width: 8 });
  files = filesIn(path('main'));
  const nested = Object.entries(filesIn(path('other'))).map(([name, bytes]) => [`small/${name}`, bytes]);
  hub = await mockHub(
    { [MAIN]: files, [OLD]: { ...files, ...Object.fromEntries(nested) } },
    { main: MAIN, v1: OLD },
  );
  whole = await fetchModel(path('main'));
  pruned = await fetchModel(path('main'), BENGALI);
});
afterAll(() => hub.close());
beforeEach(() => {
  for (const name of Object.keys(process.env))
    if (/^(HF|HUGGING_?FACE)_|_proxy$/i.test(name)) delete process.env[name];
  Object.assign(process.env, { HF_ENDPOINT: hub.url, HF_HOME: path(`home-${homes++}`) });
  Object.assign(hub, { intercept: undefined, requests: [] });
});

describe('the cache', () => {
  test("has Python's layout, is filled once, and serves offline", async () => {
    expect(await fetchModel()).toBe(whole);
    expect(readFileSync(inCache('refs/main'), 'utf8')).toBe(MAIN);
    expect(realpathSync(inCache('snapshots', MAIN, WEIGHTS))).toBe(
      realpathSync(inCache('blobs', digest('sha256', files[WEIGHTS]))),
    );
    await fetchModel();
    expect(forWeights()).toHaveLength(1);
    goDown();
    expect(await fetchModel()).toBe(whole);
    process.env.HF_HUB_OFFLINE = '1';
    hub.requests = [];
    // Python leaves no listing.
    rmSync(inCache('covtinet'), { recursive: true });
    expect(await fetchModel()).toBe(whole);
    await expect(fetchModel('team/other')).rejects.toThrow(/not in the cache, and HF_HUB_OFFLINE is set/);
    expect(hub.requests).toEqual([]);
  });

  test('gives a pinned revision with no request, and another revision the blobs that it has', async () => {
    await fetchModel();
    hub.requests = [];
    expect(await fetchModel(`team/open@${MAIN}`)).toBe(whole);
    expect(await downloadSize(`hf:team/open@${MAIN}`)).toEqual({ bytes: 0, isCached: true });
    expect(hub.requests).toEqual([]);
    expect(await fetchModel('team/open@v1')).toBe(whole);
    expect(hub.requests.map(({ action }) => action)).toEqual(['revision', 'tree']);
  });

  test('holds a subfolder of a tag, which leaves main as it was', async () => {
    expect(await fetchModel('team/open/small@v1')).toBe(await fetchModel(path('other')));
    expect(readdirSync(inCache('refs'))).toEqual(['v1']);
  });

  test('is found under ~', async () => {
    process.env.HF_HOME = '~/models';
    expect((await hubSettings()).cache).toBe(`${homedir()}/models/hub`);
  });

  test('takes no file from outside the model', async () => {
    const index = Buffer.from(JSON.stringify({ weight_map: { w: '../../../out.safetensors' } }));
    const { [WEIGHTS]: weights, ...rest } = files;
    const odd = await mockHub(
      { [MAIN]: { ...rest, [`${WEIGHTS}.index.json`]: index, '../../../out.safetensors': weights } },
      { main: MAIN },
    );
    process.env.HF_ENDPOINT = odd.url;
    await expect(fetchModel().finally(odd.close)).rejects.toThrow(/has no \.\.\/\.\.\/\.\.\/out/);
  });
});

describe('a download', () => {
  const CUT = 300_000;
  const cutOff = (response, bytes, then = () => response.destroy()) =>
    response
      .writeHead(200, { 'content-length': bytes.length })
      .write(bytes.subarray(0, CUT), () => setTimeout(then, 100));

  test('has a size that is known beforehand, and is stated before its progress', async () => {
    const bytes = Object.values(files).reduce((total, { length }) => total + length, 0);
    expect(await downloadSize('hf:team/open')).toEqual({ bytes, isCached: false });
    expect(hub.requests.map(({ action }) => action)).toEqual(['revision', 'tree']);
    const events = [];
    await fetchModel('team/open', {}, { onProgress: (event) => events.push(event) });
    expect(events[0].message).toBe('Downloading model.safetensors of team/open: 1 MB.');
    expect(events.at(-1)).toMatchObject({ type: 'progress', done: 1, total: 1, unit: 'MB' });
  });

  test.each([
    ['is cut', cutOff, `bytes=${CUT}-`],
    ['stalls', (response, bytes) => cutOff(response, bytes, () => undefined), `bytes=${CUT}-`],
    ['meets a busy server', (response) => response.writeHead(503).end(), undefined],
  ])('that %s goes on by itself', async (_, fault, range) => {
    process.env.HF_HUB_DOWNLOAD_TIMEOUT = '1';
    hub.intercept = (_, response, { file, bytes }) =>
      file === WEIGHTS && forWeights().length === 1 && (fault(response, bytes), true);
    expect(await fetchModel()).toBe(whole);
    expect(forWeights().map((request) => request.range)).toEqual([undefined, range]);
  });

  test.each([
    ['serves ranges', undefined],
    ['ignores ranges', (_, response, { bytes }) => bytes && response.end(bytes)],
  ])('that was stopped is finished by the next run, on a server that %s', async (_, later) => {
    const stop = new AbortController();
    hub.intercept = (_, response, { file, bytes }) =>
      file === WEIGHTS && (cutOff(response, bytes, () => stop.abort(new Error('enough'))), true);
    await expect(fetchModel('team/open', {}, { signal: stop.signal })).rejects.toThrow('enough');
    hub.intercept = later;
    expect(await fetchModel()).toBe(whole);
    expect(forWeights().at(-1).range).toMatch(/^bytes=[1-9]\d*-$/);
  });

  test('that was altered is an error and is not kept', async () => {
    hub.intercept = (_, response, { file, bytes }) =>
      file === WEIGHTS && response.end(Buffer.from(bytes).fill(0, 9000, 9004));
    await expect(fetchModel()).rejects.toThrow(/model.safetensors arrived incomplete or damaged/);
    expect(readdirSync(inCache('blobs'))).toHaveLength(2);
    hub.intercept = undefined;
    expect(await fetchModel()).toBe(whole);
  });

  test('can run twice at once', async () => {
    expect(await Promise.all([fetchModel(), fetchModel()])).toEqual([whole, whole]);
  });

  test('goes through the proxy that the environment names', async () => {
    let passed = 0;
    const proxy = await listen(
      (request, response) => (passed++, hub.server.emit('request', request, response)),
    );
    proxy.server.on('connect', (_, client) => {
      passed++;
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(connect(hub.server.address().port, '127.0.0.1')).pipe(client);
    });
    process.env.HTTP_PROXY = proxy.url;
    expect(await fetchModel().finally(proxy.close)).toBe(whole);
    expect(passed).toBeGreaterThan(0);
  });
});

describe('the rows of one script', () => {
  const bytesAskedFor = () =>
    forWeights().reduce(
      (total, { range }) => total + 1 + range.match(/\d+/g).reduceRight((end, start) => end - start),
      0,
    );

  test('are fetched alone, once, and then need no hub', async () => {
    expect(await fetchModel(`team/open@${MAIN}`, BENGALI)).toBe(pruned);
    expect(bytesAskedFor()).toBeLessThan(files[WEIGHTS].length / 10);
    hub.requests = [];
    expect(
      await fetchModel(`team/open@${MAIN}`, { texts: [`${bengali.join(' ').repeat(2)} ${greek[7]}`] }),
    ).toBe(pruned);
    expect((await downloadSize(`hf:team/open@${MAIN}`)).isCached).toBe(true);
    expect(hub.requests).toEqual([]);
    expect(await fetchModel(`team/open@${MAIN}`)).toBe(whole);
  });

  test('come from the whole file if the server gives no ranges', async () => {
    hub.intercept = (_, response, { bytes }) => bytes && response.end(bytes);
    expect(await fetchModel('team/open', BENGALI)).toBe(pruned);
  });

  test('are asked of the host that the hub redirects to, which never sees the token', async () => {
    const seen = [];
    const store = await listen(
      (request, response) => (seen.push(request.headers), sendBytes(request, response, files[WEIGHTS])),
    );
    hub.intercept = (_, response, { file }) =>
      file === WEIGHTS && response.writeHead(302, { location: store.url }).end();
    process.env.HF_TOKEN = 'hf_test';
    try {
      expect(await fetchModel('team/open', BENGALI)).toBe(pruned);
      expect(forWeights()).toEqual([]);
      expect(await fetchModel()).toBe(whole);
    } finally {
      store.close();
    }
    expect(seen.filter(({ authorization }) => authorization)).toEqual([]);
  });
});

describe('access', () => {
  const requireToken = (token) =>
    (hub.intercept = ({ headers }, response) =>
      headers.authorization !== `Bearer ${token}` && response.writeHead(401).end());

  test("an unknown model and a gated one are named, and a mirror's own kind of token opens the second", async () => {
    await expect(fetchModel('nobody/typo')).rejects.toThrow(/nobody\/typo: .*no such model.*HTTP 404/);
    requireToken('mirror-key');
    await expect(fetchModel()).rejects.toThrow(/gated.*HTTP 401.*HF_TOKEN/);
    process.env.HF_TOKEN = 'mirror-key';
    expect(await fetchModel()).toBe(whole);
  });

  test('the stored login is found when only the cache has been moved', async () => {
    delete process.env.HF_HOME;
    Object.assign(process.env, { XDG_CACHE_HOME: path('user'), HF_HUB_CACHE: path('disk', 'models') });
    mkdirSync(path('user', 'huggingface'), { recursive: true });
    writeFileSync(path('user', 'huggingface', 'token'), 'hf_login\n');
    requireToken('hf_login');
    expect(await fetchModel()).toBe(whole);
  });

  test.each([
    ['hangs up', goDown, /failed or was interrupted/],
    ['is silent', () => (hub.intercept = () => true), /no answer in 5 seconds/],
    [
      "is a hotel's login page",
      () => (hub.intercept = (_, response) => response.end('<html>')),
      /not understood/,
    ],
  ])('a hub that %s fails with one request', async (_, fault, message) => {
    fault();
    await expect(downloadSize(`hf:team/open@${MAIN}`)).rejects.toMatchObject({
      code: 'download-failed',
      message: expect.stringMatching(message),
    });
    expect(hub.requests).toHaveLength(1);
  });
});
