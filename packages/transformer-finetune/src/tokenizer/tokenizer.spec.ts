import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { mkdirSync, writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { openSource } from '../checkpoint/source.js';
import { readTokenizer } from '../checkpoint/read-tokenizer.js';
import { bertweetSpec } from '../checkpoint/vocabulary-files.js';
import { tokensOf, withSpecialTokens } from './spec.js';
import { openTokenizer } from './tokenizer.js';

const path = scratchFolder();
const SPECIAL = ['[PAD]', '[UNK]', '[CLS]', '[SEP]'];
let folders = 0;

/** Gives the tokens of a text, without its separators. */
async function tokenizerOf(files) {
  const folder = path(String(folders++));
  mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) writeFileSync(`${folder}/${name}`, content);
  const { spec } = await readTokenizer(await openSource(folder, {}));
  const [tokenizer, tokens] = [openTokenizer(spec), tokensOf(spec.model)];
  return Object.assign(
    (text) => [...tokenizer.encode(text, 99).ids].slice(1, -1).map((id) => tokens[id]),
    tokenizer,
  );
}
const vocabulary = (...words) => ({ 'vocab.txt': [...SPECIAL, ...words].join('\n') });

test('with no config, text keeps its case if the vocabulary has capitals', async () => {
  expect((await tokenizerOf(vocabulary('Virus', 'virus')))('Virus')).toEqual(['Virus']);
  expect((await tokenizerOf(vocabulary('virus')))('Virus')).toEqual(['virus']);
  const lowered = await tokenizerOf({
    ...vocabulary('Virus', 'virus'),
    'tokenizer_config.json': '{"do_lower_case": true}',
  });
  expect(lowered('Virus')).toEqual(['virus']);
});

test('a vocabulary saved with a byte-order mark and CRLF is the same', async () => {
  const tokenize = await tokenizerOf({ 'vocab.txt': `\ufeff${[...SPECIAL, 'a', 'b'].join('\r\n')}\r\n` });
  expect([tokenize('b a'), tokenize.special.pad_token.id]).toEqual([['b', 'a'], 0]);
});

test('vowel signs survive where the vocabulary was learnt with them', async () => {
  expect((await tokenizerOf(vocabulary('\u09c1', 'কল', 'কুল')))('কুল')).toEqual(['কুল']);
  const model = new BinaryWriter();
  for (const piece of ['<unk>', '[CLS]', '[SEP]', '▁কল', '▁কুল'])
    model.tag(1, WireType.LengthDelimited).fork().tag(1, WireType.LengthDelimited).string(piece).join();
  expect((await tokenizerOf({ 'spiece.model': model.finish() }))('কুল')).toEqual(['▁কুল']);
});

test('a WordPiece list that was converted from another tool is read as its own tokenizer reads it', async () => {
  expect((await tokenizerOf(vocabulary('##\u09c1', 'কল', 'কুল')))('কুল')).toEqual(['কল']);
});

test("XLM-R's tokenizer makes no token of a last space, whatever its tokenizer.json says", async () => {
  const spec = withSpecialTokens({
    normalizer: null,
    pre_tokenizer: { type: 'Metaspace', replacement: '▁', add_prefix_space: true },
    decoder: null,
    model: {
      type: 'Unigram',
      unk_id: 2,
      vocab: ['<s>', '</s>', '<unk>', '▁', '▁a'].map((piece) => [piece, -1]),
    },
  });
  const tokenize = await tokenizerOf({
    'tokenizer.json': JSON.stringify(spec),
    'tokenizer_config.json': '{"tokenizer_class": "XLMRobertaTokenizer"}',
  });
  expect(tokenize('a a ')).toEqual(['▁a', '▁a']);
});

test('a cut text is the start of the whole one, and keeps its last separator', async () => {
  const { encode } = await tokenizerOf(vocabulary('a', '##a', 'b'));
  const texts = fc.array(fc.constantFrom('a', 'aaa', 'b', ' ', ' '.repeat(90), 'a'.repeat(120)), {
    maxLength: 400,
    size: 'max',
  });
  await fc.assert(
    fc.property(texts, fc.integer({ min: 3, max: 12 }), (parts, maxLength) => {
      const whole = [...encode(parts.join(''), 1e6).ids];
      const { ids, wasCut } = encode(parts.join(''), maxLength);
      expect([[...ids], wasCut]).toEqual([
        [...whole.slice(0, -1).slice(0, maxLength - 1), 3],
        whole.length > maxLength,
      ]);
    }),
    { numRuns: 30 },
  );
});

test.each([
  [{}, /has no bpe.codes or tokenizer.json or vocab.txt/],
  [{ 'tokenizer.json': '{"model": ' }, /tokenizer.json: This file is truncated or damaged/],
  [{ 'spiece.model': 'not a model' }, /spiece.model: This file is truncated or damaged/],
  [{ 'vocab.json': '{}' }, /has no merges.txt/],
])('%j is refused', (files, message) => expect(tokenizerOf(files)).rejects.toThrow(message));

test("BERTweet's letters merge even if the vocabulary lacks them alone", () => {
  const bytes = (text) => new TextEncoder().encode(text);
  const { encode } = openTokenizer(bertweetSpec(bytes('two 1\nw@@ 1\n'), bytes('t w 1\ntw o</w> 1\n')));
  // <s> two <unk> w@@ <unk> </s>
  expect([...encode('two owt', 10).ids]).toEqual([0, 4, 3, 5, 3, 2]);
});
