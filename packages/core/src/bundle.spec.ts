import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { readFileSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { sealBundle } from '../../../tools/jest/seal-bundle.js';
import { unpackBundle } from './bundle.js';
import { bundleBytes, readModel, readSafetensors, writeBundle } from './node/index.js';
import { safetensorsBytes } from './safetensors.js';

const scratch = scratchFolder();
const manifest = {
  kind: 'toy',
  labels: ['হ্যাঁ', 'না'],
  preprocessing: {},
  settings: {},
  seed: 1,
  dataHash: '',
};
const floats = (...values) => ({ shape: [values.length], data: Float32Array.from(values) });
const leaf = (value) => ({
  manifest,
  parts: {
    a: { 'onnx/model': { shape: [3], data: Uint8Array.of(1, 2, value) }, w: floats(value) },
    empty: {},
  },
});
const MODEL = {
  manifest,
  parts: {},
  members: [leaf(1), { ...leaf(2), members: [leaf(3), leaf(4)] }, leaf(5)],
};
const BYTES = await bundleBytes(MODEL);

const crcOf = (pieces) => crc32(Buffer.concat(pieces));
const unpack = (bytes) => unpackBundle(bytes, crcOf, 'm.covtinet');

const listing = (models, tensors = {}) =>
  sealBundle(safetensorsBytes(tensors, { models: JSON.stringify(models) }));
const entry = (members, parts = []) => ({ manifest, parts, members });

test('a bundle gives its model back, wherever its bytes lie', async () => {
  for (const offset of [0, 1, 2, 3])
    expect(await unpack(Buffer.concat([Buffer.alloc(offset), BYTES]).subarray(offset))).toEqual(MODEL);
  writeFileSync(scratch('body'), BYTES.subarray(24));
  expect([...(await readSafetensors(scratch('body'))).arrays['5/a/w'].data]).toEqual([5]);
});

test('a bundle leaves out the digest of the training texts', async () => {
  const told = { ...leaf(1), manifest: { ...manifest, digest: { keywords: ['confidential'] } } };
  expect(Buffer.from(await bundleBytes({ ...told, members: [told] })).includes('confidential')).toBe(false);
});

test('a bundle that is cut anywhere is refused as truncated', async () => {
  for (let length = 0; length < BYTES.length; length += length < 40 ? 1 : 37)
    await expect(unpack(BYTES.subarray(0, length))).rejects.toThrow('m.covtinet: This bundle is truncated');
});

test('a bundle with any bit changed is refused, as altered unless its preamble says otherwise', async () => {
  const places = fc.oneof(fc.nat(23), fc.nat(BYTES.length - 1));
  await fc.assert(
    fc.asyncProperty(places, fc.nat(7), async (at, bit) => {
      const bytes = Buffer.from(BYTES);
      bytes[at] ^= 1 << bit;
      const message = at < 24 ? /not a CovTiNet bundle|newer|altered|truncated/ : /altered/;
      await expect(unpack(bytes)).rejects.toMatchObject({
        code: 'bad-model',
        message: expect.stringMatching(message),
      });
    }),
  );
});

test.each([
  ['a newer format', sealBundle([BYTES.subarray(24)], 1000), /is newer.*1000.*Upgrade/],
  ['bytes after its end', Buffer.concat([BYTES, Buffer.from('\n')]), /altered/],
  ["a server's fallback page", Buffer.from('<!doctype html>'), /a web page, not a CovTiNet bundle/],
  ['no body', sealBundle([]), /holds no model/],
  ['no list of models', sealBundle(safetensorsBytes({})), /list of models is not valid/],
  ['an empty list', listing([]), /a model is missing/],
  ['too few members', listing([entry(2 ** 40), entry(0)]), /a model is missing/],
  ['a model too many', listing([entry(0), entry(0)]), /no member/],
  ['a stray tensor', listing([entry(0, ['a'])], { '0/b/w': floats(1) }), /belongs to no model/],
  ['a part that names a path', listing([entry(0, ['../a'])]), /0\.parts\.0/],
  [
    'a prior of the wrong length',
    listing([{ ...entry(0), manifest: { ...manifest, prior: [1] } }]),
    /labels/,
  ],
  ['deep nesting', listing([...Array(17).fill(entry(1)), entry(0)]), /nested 16 deep/],
])('a bundle with %s is refused', async (_, bytes, message) => {
  await expect(unpack(bytes)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});

test('readModel opens a bundle by any name, and force replaces only a bundle', async () => {
  const [file, other] = [scratch('model.bin'), scratch('notes.txt')];
  await writeBundle(file, leaf(1));
  await expect(writeBundle(file, MODEL)).rejects.toThrow('already exists');
  await expect(writeBundle(file, MODEL, { force: true, inputs: [file] })).rejects.toThrow('an input');
  await writeBundle(file, MODEL, { force: true });
  expect(await readModel(file)).toEqual(MODEL);
  writeFileSync(other, 'mine');
  await expect(writeBundle(other, MODEL, { force: true })).rejects.toMatchObject({ code: 'output-exists' });
  await expect(readModel(other)).rejects.toThrow(`${other}: This is not a CovTiNet bundle`);
  expect(readFileSync(other, 'utf8')).toBe('mine');
});
