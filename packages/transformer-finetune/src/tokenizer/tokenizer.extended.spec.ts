import { beforeAll, expect, test } from '@jest/globals';
import { readExamples } from '@covtinet/datasets';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dataPath, runReference } from '../../../../tools/jest/references.js';
import { forRelease } from '../../../../tools/jest/release.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { openSource } from '../checkpoint/source.js';
import { readTokenizer } from '../checkpoint/read-tokenizer.js';
import { openTokenizer } from './tokenizer.js';

const path = scratchFolder();
const AWKWARD = [
  '',
  '  two  spaces ',
  'র\u200d্যাব ও র\u200c্যাব',
  'ﬁne ｗide ①',
  'a\nb\tc\u00a0d',
  "Café ``quoted''",
  '中文 👩‍👩‍👧',
];
let texts;

beforeAll(async () => {
  const wnut = await readExamples(
    ['train', 'valid', 'test'].map((part) => dataPath(`english/wnut2020/${part}.tsv`)),
  );
  const bemoc = await readExamples(
    ['train.tsv.gz', 'val.tsv', 'test.tsv'].map((file) => dataPath('bengali/bemoc-emotion', file)),
    { textColumn: 'cleaned', labelColumn: 'classes' },
  );
  texts = [...AWKWARD, ...[...wnut, ...bemoc].map(({ text }) => text)];
  expect(texts).toHaveLength(AWKWARD.length + 10_000 + 6243);
  const isInSample = (at) => at < AWKWARD.length || at % 10 === 0;
  texts = [
    ...texts.filter((_, at) => isInSample(at)),
    ...forRelease(texts.filter((_, at) => !isInSample(at))),
  ];
});

async function expectIds(source, expected, maxLength = 100_000) {
  const tokenizer = openTokenizer((await readTokenizer(await openSource(source, {}))).spec);
  const wrong = expected.flatMap((ids, index) => {
    const ours = tokenizer.encode(texts[index], maxLength).ids.join();
    return ours === ids.join() ? [] : [{ text: texts[index], ours, theirs: ids.join() }];
  });
  expect(wrong.slice(0, 3)).toEqual([]);
}

test.each([
  ['google-bert/bert-base-multilingual-cased', ['vocab.txt']],
  ['distilbert/distilbert-base-uncased', ['vocab.txt']],
  ['FacebookAI/roberta-base', ['vocab.json', 'merges.txt']],
  ['FacebookAI/xlm-roberta-base', ['sentencepiece.bpe.model']],
  ['albert/albert-base-v2', ['spiece.model']],
  ['answerdotai/ModernBERT-base', ['tokenizer.json']],
])("%s gives Python's ids on WNUT and BEmoC, from tokenizer.json or from %s alone", async (model, files) => {
  const expected = runReference('transformers_oracle.py', ['tokenize'], { model, texts });
  await expectIds(model, expected);
  const source = await openSource(model, {});
  mkdirSync(path(model), { recursive: true });
  for (const file of files) copyFileSync(await source.path(file), path(model, file));
  await expectIds(path(model), expected);
});

test('long texts are cut as Python cuts them', async () => {
  const model = 'FacebookAI/roberta-base';
  await expectIds(
    model,
    runReference('transformers_oracle.py', ['tokenize'], { model, texts: texts.slice(0, 500), maxLength: 8 }),
    8,
  );
});

test("BERTweet's files give the ids of Python's BertweetTokenizer", async () => {
  // Codes that join the commonest words letter by letter, and a vocabulary that lacks every seventh piece.
  const counts = new Map();
  for (const word of texts.flatMap((text) => text.split(/\s+/)))
    counts.set(word, (counts.get(word) ?? 0) + 1);
  const [codes, pieces] = [new Set(), new Set()];
  for (const [word] of [...counts].sort((a, b) => b[1] - a[1]).slice(0, 3000)) {
    [...word].forEach((letter, at, letters) => {
      const [start, isLast] = [letters.slice(0, at).join(''), at === letters.length - 1];
      if (start) codes.add(`${start} ${letter}${isLast ? '</w>' : ''} 1\n`);
      for (const piece of [letter, start + letter]) pieces.add(`${piece}${isLast ? '' : '@@'} 1\n`);
    });
  }
  mkdirSync(path('bertweet'));
  writeFileSync(path('bertweet', 'bpe.codes'), [...codes].join(''));
  writeFileSync(path('bertweet', 'vocab.txt'), [...pieces].filter((_, index) => index % 7).join(''));
  writeFileSync(path('bertweet', 'tokenizer_config.json'), '{"tokenizer_class": "BertweetTokenizer"}');
  await expectIds(
    path('bertweet'),
    runReference('transformers_oracle.py', ['tokenize'], { model: path('bertweet'), texts }),
  );
});
