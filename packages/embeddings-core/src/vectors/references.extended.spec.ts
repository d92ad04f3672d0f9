import { beforeAll, expect, it } from '@jest/globals';
import { dataPath, runReference } from '../../../../tools/jest/references.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { noise, subwordVectors } from '../../../../tools/jest/vectors.js';
import {
  analogy,
  fitPca,
  neighbors,
  readVectors,
  similarity,
  writeVectors,
  type WordVectors,
} from '../index.js';

const path = scratchFolder();
const sample = (name: string): string => dataPath('formats/embedding-models', name);
const UNSEEN = ['করোনাভাইরাসের', 'হাসপাতালগুলোতে', 'বিদ্যাল\u09af\u09bcে', 'хозяйкой', 'Unseenword'];

const SAMPLES = Object.entries({
  text: [
    'EN.1-10.cbow1_wind5_hs0_neg10_size300_smpl1e-05.txt',
    ...['crime-and-punishment.vec', 'lee_fasttext.vec', 'pang_lee_polarity_fasttext.vec', 'toy-model.vec'],
    ...['similarity.txt', 'word2vec_pre_kv_c'],
  ],
  glove: ['test_glove.txt'],
  binary: ['euclidean_vectors.bin', 'similarity.bin'],
  fasttext: [
    ...['cp852_fasttext.bin', 'crime-and-punishment.bin', 'lee_fasttext.bin', 'lee_fasttext_new.bin'],
    ...['non_ascii_fasttext.bin', 'toy-model.bin'],
  ],
  'fasttext-tool': [
    'crime-and-punishment.bin',
    'lee_fasttext_new.bin',
    'pang_lee_polarity_fasttext.bin',
    'toy-model.bin',
  ],
}).flatMap(([kind, names]) => names.map((name) => ({ name, kind, ours: false })));

const WRITTEN = [
  { name: 'ours.vec', kind: 'text', format: 'word2vec-text' },
  { name: 'ours.vec.gz', kind: 'text', format: 'word2vec-text' },
  { name: 'ours.txt', kind: 'glove', format: 'glove' },
  { name: 'list.bin', kind: 'binary', format: 'word2vec-binary' },
  { name: 'model.bin', kind: 'fasttext', format: 'fasttext' },
  { name: 'model.bin', kind: 'fasttext-tool', format: 'fasttext' },
] as const;

const CASES = [...SAMPLES, ...WRITTEN.map((file) => ({ ...file, ours: true }))];
const model = subwordVectors(['করোনা', 'ভাইরাস', 'হাসপাতাল', 'বিদ্যাল\u09af\u09bc', 'mask', '😷'], {
  dim: 20,
  buckets: 100_000,
});
let theirs: [word: string, vector: number[]][][];

beforeAll(async () => {
  for (const { name, format } of WRITTEN) await writeVectors(model, path(name), { format, force: true });
  const jobs = CASES.map(({ name, kind, ours }) => ({
    path: ours ? path(name) : sample(name),
    kind,
    unseen: kind.startsWith('fasttext') ? UNSEEN : [],
  }));
  theirs = runReference('vector_files.py', ['read'], jobs);
});

it.each(CASES.map((file, index) => ({ ...file, index })))(
  'agrees on $name as $kind',
  async ({ name, kind, ours, index }) => {
    const vectors: WordVectors = ours ? model : await readVectors(sample(name));
    const listed = theirs[index].slice(0, kind.startsWith('fasttext') ? -UNSEEN.length : undefined);
    const readable = vectors.words.filter((word) => kind !== 'fasttext-tool' || !word.includes('\\x'));
    expect(readable).toEqual(listed.map(([word]) => word));
    // fastText's program prints five significant digits.
    const rounding = kind === 'fasttext-tool' ? 5e-5 : 0;
    let worst = 0;
    for (const [word, expected] of theirs[index]) {
      // gensim gives the end-of-line token n-grams; fastText, whose format this is, does not.
      if (kind === 'fasttext' && word === '</s>') continue;
      const vector = vectors.get(word) ?? new Float32Array(vectors.dim);
      for (const [at, value] of expected.entries())
        worst = Math.max(worst, Math.abs(value - vector[at]) - rounding * Math.abs(value));
    }
    expect(worst).toBeLessThanOrEqual(kind.startsWith('fasttext') ? 1e-6 : 0);
  },
);

it('answers queries as gensim does', async () => {
  const words = ['Berlin', 'Potsdam', 'Hamburg'] as const;
  const [expected] = runReference(
    'vector_files.py',
    ['query'],
    [{ path: sample('similarity.bin'), kind: 'binary', words }],
  );
  const near = (name: string) =>
    expected[name].map(([word, score]: [string, number]) => ({ word, score: expect.closeTo(score, 5) }));
  const vectors = await readVectors(sample('similarity.bin'));
  expect(neighbors(vectors, words[0])).toEqual(near('neighbors'));
  expect(similarity(vectors, words[0], words[1])).toBeCloseTo(expected.similarity, 5);
  for (const method of ['3cosadd', '3cosmul'] as const)
    expect(analogy(vectors, words, { method })).toEqual(near(method));
});

it('fits the PCA that scikit-learn fits', async () => {
  const rows = Array.from({ length: 600 }, (_, row) =>
    Array.from(noise(21, row) as Float32Array, (x, at) => x * 1.2 ** at + at),
  );
  const [expected] = runReference('vector_files.py', ['pca'], [{ rows, components: 8 }]);
  const { mean, basis } = await fitPca(Float32Array.from(rows.flat()), 21, 8);
  expect([...mean, ...basis]).toEqual(
    [...expected.mean, ...expected.basis].map((value) => expect.closeTo(value, 4)),
  );
});
