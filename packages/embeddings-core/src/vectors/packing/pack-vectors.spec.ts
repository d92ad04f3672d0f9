import type { NamedArrays } from '@covtinet/core';
import { readSafetensors, writeSafetensors } from '@covtinet/core/node';
import { expect, it } from '@jest/globals';
import { scratchFolder } from '../../../../../tools/jest/scratch.js';
import { listVectors, subwordVectors, vectorsOf } from '../../../../../tools/jest/vectors.js';
import { writeVectors } from '../formats/write-vectors.js';
import { cosine } from '../queries/similarity.js';
import { packVectors } from './pack-vectors.js';
import { PackedVectors } from './packed-vectors.js';

const path = scratchFolder();
const sizeOf = (arrays: NamedArrays): number =>
  Object.values(arrays).reduce((sum, { data }) => sum + data.byteLength, 0);

function lookup(arrays: NamedArrays, word: string): Float32Array | undefined {
  const packed = new PackedVectors(arrays);
  const out = new Float32Array(packed.dim + 2).fill(7);
  const found = packed.lookup(word, out, 1);
  expect([out[0], out.at(-1), out.slice(1, -1).some(Boolean)]).toEqual([7, 7, found]);
  return found ? out.slice(1, -1) : undefined;
}

const STEMS = ['করোনা', 'ভাইরাস', 'হাসপাতাল', 'রোগী', 'টিকা', 'বাজার', 'সরকার', 'বিদ্যাল\u09df'];
const ENDINGS = ['', 'ের', 'গুলো', 'টি', 'কে', 'তে'];
const model = subwordVectors(
  STEMS.flatMap((stem) => ENDINGS.map((ending) => stem + ending)),
  { dim: 50, buckets: 20_000 },
);

it('stores IEEE half precision', async () => {
  const values = [1, -2, 65504, 2 ** -14, 2 ** -24, 0.333251953125, 0];
  const { arrays } = await packVectors(vectorsOf([['x', values]]), { keep: [], maxBytes: 1e3 });
  expect([...arrays.rows.data]).toEqual([0x3c00, 0xc000, 0x7bff, 0x0400, 0x0001, 0x3555, 0]);
  expect([...lookup(arrays, 'x')!]).toEqual(values);
  await expect(packVectors(vectorsOf([['x', [1e5]]]), { keep: [], maxBytes: 1e3 })).rejects.toThrow(
    /half precision/,
  );
});

it('keeps the named words, then the most frequent that fit', async () => {
  const vectors = listVectors(1000, 20);
  const { arrays, known, method } = await packVectors(vectors, { keep: ['w999', 'none'], maxBytes: 7000 });
  expect([method, [...known]]).toEqual(['other', ['w999']]);
  expect(sizeOf(arrays)).toBeLessThanOrEqual(7000);
  for (const word of ['w0', 'w90', 'w999'])
    expect(cosine(lookup(arrays, word)!, vectors.get(word))).toBeCloseTo(1, 6);
  for (const word of ['w500', 'none', '']) expect(lookup(arrays, word)).toBeUndefined();
  expect(lookup((await packVectors(vectors, { keep: ['w9'], maxBytes: 1 })).arrays, 'w9')).toBeDefined();
});

it('matches folded words, the most frequent spelling first', async () => {
  const vectors = vectorsOf([
    ['Dhaka', [1]],
    ['dhaka', [2]],
    ['সম\u09df', [3]],
  ]);
  const foldWord = (word: string): string => word.normalize('NFC').toLowerCase();
  const keep = ['dhaka', 'সম\u09af\u09bc'];
  const { arrays, known } = await packVectors(vectors, { keep, maxBytes: 1e3, foldWord });
  expect([[...known], keep.map((word) => lookup(arrays, word)![0])]).toEqual([keep, [1, 3]]);
});

it('composes kept words exactly and other unseen words closely, in the source’s spelling', async () => {
  const [kept, unseen] = ['করোনাভাইরাস', 'মহাবিদ্যাল\u09af\u09bcের'];
  const { arrays, known, method } = await packVectors(model, { keep: [kept, 'টিকা'], maxBytes: 1e6 });
  expect([method, [...known]]).toEqual(['fasttext', ['টিকা']]);
  for (const word of [kept, 'টিকা', 'বিদ্যাল\u09af\u09bc']) {
    lookup(arrays, word)!.forEach((value, at) => expect(value).toBeCloseTo(model.get(word)[at], 3));
  }
  expect(cosine(lookup(arrays, unseen)!, model.get('মহাবিদ্যাল\u09dfের'))).toBeGreaterThan(0.99);
});

it('prunes to the buckets that many words share', async () => {
  const { arrays } = await packVectors(model, { keep: [], maxBytes: 11_000 });
  expect(sizeOf(arrays)).toBeLessThanOrEqual(11_000);
  expect(arrays.bucketIds.data.length).toBeLessThan(model.subwords.rows.count / 2);
  // The rows are independent noise, so a blind choice of half would give √½.
  expect(cosine(lookup(arrays, 'করোনাভাইরাস')!, model.get('করোনাভাইরাস'))).toBeGreaterThan(0.8);
});

it('packs a file as it packs memory, into arrays that survive saving', async () => {
  const options = { keep: ['করোনাভাইরাস'], maxBytes: 11_000 };
  await writeVectors(model, path('model.bin'));
  const { arrays } = await packVectors(path('model.bin'), options);
  expect(arrays).toEqual((await packVectors(model, options)).arrays);
  await writeSafetensors(path('packed'), arrays);
  const loaded = (await readSafetensors(path('packed'), { shared: true })).arrays;
  for (const word of ['টিকা', 'টিকাদান']) expect(lookup(loaded, word)).toEqual(lookup(arrays, word));
});

it('refuses arrays that are missing or do not fit', async () => {
  const { arrays } = await packVectors(model, { keep: [], maxBytes: 1e6 });
  for (const name of Object.keys(arrays)) {
    const { [name]: removed, ...rest } = arrays;
    expect(() => new PackedVectors(rest)).toThrow(/damaged/);
    expect(
      () => new PackedVectors({ ...rest, [name]: { ...removed, data: removed.data.subarray(1) } }),
    ).toThrow(/damaged/);
  }
});
