import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { createServer } from 'node:http';
import { scratchFolder } from '../../../../../tools/jest/scratch.js';
import { tinyCheckpoint } from '../../../../../tools/jest/tiny-checkpoint.js';
import { openPretrained } from '../../train/pretrained.js';

const path = scratchFolder();
const COMMIT = 'c0'.repeat(20);
const digest = (method, ...parts) => createHash(method).update(Buffer.concat(parts)).digest('hex');
let server, files, fault, requests;
let homes = 0;

const listing = () =>
  Object.entries(files).map(([name, bytes]) => ({
    ...{
      type: 'file',
      path: name,
      size: bytes.length,
      oid: digest('sha1', Buffer.from(`blob ${bytes.length}\0`), bytes),
    },
    lfs: name.endsWith('safetensors') ? { oid: digest('sha256', bytes) } : undefined,
  }));

/** A hub with `team/open` and `team/gated`, whose files need a token. */
function answer({ url, headers }, response) {
  requests.push(url);
  const name = url.split('/').at(-1);
  if (fault === 'down') return response.destroy();
  if (!/team\/(open|gated)/.test(url)) return response.writeHead(404).end();
  if (url.includes('/revision/')) return response.end(JSON.stringify({ sha: COMMIT }));
  if (url.includes('/tree/')) return response.end(JSON.stringify(listing()));
  if (url.includes('gated') && headers.authorization !== 'Bearer hf_test')
    return response.writeHead(401).end();
  if (!name.endsWith('safetensors') || !fault) return response.end(files[name]);
  if (fault === 'altered') return response.end(Buffer.from(files[name]).fill(0, 9000, 9004));
  response
    .writeHead(200, { 'content-length': files[name].length })
    .write(files[name].subarray(0, 9000), () => response.destroy());
}

beforeAll(async () => {
  await tinyCheckpoint(path('tiny'));
  files = Object.fromEntries(
    readdirSync(path('tiny')).map((name) => [name, readFileSync(path('tiny', name))]),
  );
  await once((server = createServer(answer).listen(0, '127.0.0.1')), 'listening');
});
afterAll(() => server.close().closeAllConnections());
beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/^(HF|HUGGINGFACE)_/.test(name)) delete process.env[name];
  Object.assign(process.env, {
    HF_ENDPOINT: `http://127.0.0.1:${server.address().port}`,
    HF_HOME: path(`home-${homes++}`),
  });
  [fault, requests] = [undefined, []];
});

const fetchModel = async (id = 'team/open') =>
  (await openPretrained({ model: `hf:${id}` })).weights(new Map());
const inCache = (...parts) => [process.env.HF_HOME, 'hub', 'models--team--open', ...parts].join('/');

test("files go to Python's cache layout, once, and serve offline", async () => {
  const weights = await fetchModel();
  expect(readFileSync(inCache('refs/main'), 'utf8')).toBe(COMMIT);
  expect(realpathSync(inCache('snapshots', COMMIT, 'model.safetensors'))).toBe(
    realpathSync(inCache('blobs', digest('sha256', files['model.safetensors']))),
  );
  requests = [];
  await fetchModel();
  expect(requests.filter((url) => url.includes('resolve'))).toEqual([]);
  fault = 'down';
  expect(await fetchModel()).toEqual(weights);
  [process.env.HF_HUB_OFFLINE, requests] = ['1', []];
  expect(await fetchModel()).toEqual(weights);
  await expect(fetchModel('team/gated')).rejects.toThrow(/not in the cache, and HF_HUB_OFFLINE is set/);
  expect(requests).toEqual([]);
});

test.each([
  ['cut', /failed or was interrupted/],
  ['altered', /model.safetensors arrived incomplete or damaged/],
])('a download that is %s is an error, and the next one works', async (name, message) => {
  fault = name;
  await expect(fetchModel()).rejects.toThrow(message);
  expect(readdirSync(inCache('blobs'))).not.toContain(digest('sha256', files['model.safetensors']));
  fault = undefined;
  expect(await fetchModel()).toHaveProperty(['bert.embeddings.LayerNorm.bias']);
});

test('an unknown model and a gated one are named, and a token opens the second', async () => {
  await expect(fetchModel('team/typo')).rejects.toThrow(/team\/typo: .*no such model.*HTTP 404/);
  await expect(fetchModel('team/gated')).rejects.toThrow(/gated.*HTTP 401.*HF_TOKEN/);
  process.env.HF_TOKEN = 'hf_test';
  expect(await fetchModel('team/gated')).toHaveProperty(['bert.embeddings.LayerNorm.bias']);
});
