import { expect, test } from '@jest/globals';
import { openBackend } from '@covtinet/tensor';
import { runReference } from '../../../../tools/jest/references.js';
import { forRelease } from '../../../../tools/jest/release.js';
import { packEncoder } from '../checkpoint/pack-encoder.js';
import { openEncoder } from './open-encoder.js';
import { inEightBits, isTunable } from './packed-encoder.js';

const backend = await openBackend({ device: 'cpu', threads: 1 });
const MINILM = 'sentence-transformers/all-MiniLM-L6-v2';
/** The last is longer than ModernBERT's window and MPNet's farthest bucket. */
const textsOf = (...texts) => ['', ...texts, texts.join(' ').repeat(12)];
const ENGLISH = textsOf('Wash your hands and stay home', 'The match was called off at 3, after heavy rain.');
const BENGALI = textsOf('দেশে করোনা সংক্রমণ বাড়ছে', 'আজ ৩টায় বৃষ্টির কারণে খেলা বন্ধ হয়ে গেল।');

/** One vector for each text and layer. */
async function vectors(packed, texts, { layers, maxLength } = {}) {
  const encoder = await openEncoder(packed, backend);
  const { width, depth } = encoder;
  const all = await encoder.encode(texts, { maxLength, layers: layers?.(depth) }).finally(encoder.dispose);
  return Array.from({ length: all.length / width }, (_, at) => [
    ...all.subarray(at * width, (at + 1) * width),
  ]);
}
const dot = (a, b) => a.reduce((total, value, at) => total + value * b[at], 0);
const worstGap = (ours, theirs) =>
  Math.max(
    ...theirs.map(
      (vector, row) =>
        Math.hypot(...vector.map((value, at) => value - ours[row][at])) / Math.hypot(...vector),
    ),
  );
const worstCosine = (ours, theirs) =>
  Math.min(
    ...theirs.map(
      (vector, row) => dot(vector, ours[row]) / Math.sqrt(dot(vector, vector) * dot(ours[row], ours[row])),
    ),
  );

test.each([
  [MINILM, ENGLISH],
  ...forRelease([
    ['sentence-transformers/all-mpnet-base-v2', ENGLISH],
    ['answerdotai/ModernBERT-base', ENGLISH],
    ['sentence-transformers/LaBSE', BENGALI],
    ['ibm-granite/granite-embedding-107m-multilingual', BENGALI],
  ]),
])(
  "each layer of %s, with one script's rows, is Transformers'; in 8 bits it is near",
  async (model, texts) => {
    const expected = runReference('transformers_oracle.py', ['layers'], { model, texts }).flat();
    const layers = (depth) => [...Array(depth + 1).keys()];
    const floats = await packEncoder(`hf:${model}`, { texts, int8: false });
    expect(worstGap(await vectors(floats, texts, { layers }), expected)).toBeLessThan(1e-4);
    // The empty text is left out: its only tokens are the separators, whose outsize states round worst.
    const rounded = await vectors(inEightBits(floats), texts.slice(1), { layers });
    expect(worstCosine(rounded, expected.slice(-rounded.length))).toBeGreaterThan(0.98);
  },
);

test('transformers.js gives the same top layer from stored bytes, and in 8 bits a near one whatever the batch', async () => {
  const texts = [...ENGLISH, 'Wash your face and stay home'];
  const options = { maxLength: 40, layers: (depth) => [depth, depth] };
  const expected = await vectors(await packEncoder(`hf:${MINILM}`, { int8: false }), texts, options);
  const floats = await packEncoder('transformers.js:Xenova/all-MiniLM-L6-v2', { int8: false });
  expect(isTunable(floats)).toBe(false);
  expect(worstGap(await vectors(floats, texts, options), expected)).toBeLessThan(1e-4);

  const rounded = await packEncoder('transformers.js:Xenova/all-MiniLM-L6-v2');
  const found = await vectors(rounded, texts, options);
  expect(worstCosine(found, expected)).toBeGreaterThan(0.95);
  expect(await vectors(rounded, texts.slice(-1), options)).toEqual(found.slice(-2));

  const { data } = rounded.parts.encoder['model_quantized.onnx'];
  rounded.parts.encoder['model_quantized.onnx'] = { data: data.slice(0, 999), shape: [999] };
  await expect(vectors(rounded, texts)).rejects.toMatchObject({ code: 'bad-model' });
});
