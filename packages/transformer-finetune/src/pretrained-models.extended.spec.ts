import { beforeAll, expect, test } from '@jest/globals';
import { loadModel } from '@covtinet/classifiers-core/node';
import { runReference } from '../../../tools/jest/references.js';
import { forRelease } from '../../../tools/jest/release.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { catalog } from './catalog.js';
import { encode, importClassifier } from './index.js';

const path = scratchFolder();
beforeAll(() => runReference('transformers_checkpoints.py', ['sentences', path()]));

const TEXTS = [
  'A warm, funny film that never outstays its welcome.',
  '  Nobody told me that the queue would be this long! ',
  'দেশে করোনা সংক্রমণ বাড়ছে',
  '',
  'Café, naïve; 中文 👩‍👩‍👧',
  'It is dull and far too long, though the music is fine. '.repeat(50),
];
const largestGap = (ours, theirs) =>
  Math.max(...theirs.flatMap((row, text) => row.map((value, at) => Math.abs(value - ours[text][at]))));

test.each([
  'plain',
  'stacked',
  'sentence-transformers/all-MiniLM-L6-v2',
  ...forRelease([
    'sentence-transformers/all-mpnet-base-v2',
    'sentence-transformers/LaBSE',
    'ibm-granite/granite-embedding-107m-multilingual',
  ]),
])("the vectors of %s are sentence-transformers'", async (name) => {
  const model = name.includes('/') ? name : path(name);
  // The plain model's tokenizer names no limit, and Python would then read past its last position.
  const texts = name === 'plain' ? TEXTS.slice(0, -1) : TEXTS;
  const expected = runReference('transformers_oracle.py', ['sentences'], { model, texts });
  const found = await encode(texts, { encoder: `hf:${model}` });
  expect(found[0]).toHaveLength(expected[0].length);
  expect(largestGap(found, expected)).toBeLessThan(1e-4);
});

test("the hub's SST-2 DistilBERT gives Python's scores", async () => {
  const model = 'distilbert/distilbert-base-uncased-finetuned-sst-2-english';
  const { labels, logits } = runReference('transformers_oracle.py', ['predict'], { model, texts: TEXTS });
  await using classifier = await loadModel(catalog, `hf:${model}`, {}, importClassifier);
  const found = (await classifier.predict(TEXTS)).map(({ scores }) => labels.map((label) => scores[label]));
  const expected = logits.map(([no, yes]) => [1 / (1 + Math.exp(yes - no)), 1 / (1 + Math.exp(no - yes))]);
  expect(largestGap(found, expected)).toBeLessThan(1e-5);
});
