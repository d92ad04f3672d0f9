import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { Readable } from 'node:stream';
import { decode } from './decode.js';

async function textOf(chunks: Buffer[], options = {}) {
  let text = '';
  for await (const part of decode(Readable.from(chunks), 'file', options)) text += part;
  return text;
}

test('valid UTF-8 is read as such, however short and wherever the chunks end', async () => {
  const texts = fc.string({
    unit: fc.oneof(fc.constantFrom(...'aé\nক😷'), fc.string({ unit: 'grapheme', maxLength: 1 })),
  });
  await fc.assert(
    fc.property(texts, fc.nat(30), fc.nat(3), async (text, cut, more) => {
      const bytes = Buffer.from(text);
      const chunks = [bytes.subarray(0, cut), bytes.subarray(cut, cut + more), bytes.subarray(cut + more)];
      expect(await textOf(chunks)).toBe(text);
    }),
    { numRuns: 300 },
  );
});

test.each(['café', 'it’s £5', '1,naïve naïve,pos', '“ok” €', 'Avgvi †mvbvi evsjv'])(
  'windows-1252 whose first odd byte comes late: %s',
  async (odd) => {
    const [start, row] = ['plain words\n'.repeat(100), `we saw that ${odd} was in the morning paper\n`];
    expect(await textOf([Buffer.from(start), iconv.encode(row, 'windows-1252')])).toBe(start + row);
  },
);

test('curly quotes that come long after the first accent are still windows-1252', async () => {
  const parts = ['the café was open in the morning\n', '“it’s shut”\n'];
  expect(await textOf(parts.map((part) => iconv.encode(part, 'windows-1252')))).toBe(parts.join(''));
});

test.each([
  ['windows-1251', 'Это очень хороший фильм, и мы не хотели, чтобы он заканчивался\n'],
  ['windows-1250', 'To byl velmi dobrý film, škoda že skončil, půjdu ještě jednou\n'],
  ['gbk', '今天天气很好，我们去公园玩吧。这个电影非常好看\n'],
  ['shift_jis', '今日はいい天気ですね。映画を見ました\n'],
  ['utf-16le', '\uFEFFভালো 😷\n'],
  ['utf-16be', '\uFEFFgood\n'],
])('reads %s', async (encoding, text) => {
  expect(await textOf([iconv.encode(text, encoding)])).toBe(text.replace('\uFEFF', ''));
});

test('a broken character in UTF-8 is an error with its line, or a note in a corpus', async () => {
  const chunks = [
    Buffer.from('এক\nদুই\n'),
    Buffer.concat([Buffer.from('তিন\nচার'), Buffer.from([0xe0, 0xa6])]),
  ];
  await expect(textOf(chunks)).rejects.toMatchObject({ code: 'bad-file', line: 4 });
  const notes: unknown[] = [];
  const onProgress = (event: unknown) => notes.push(event);
  expect(await textOf(chunks, { lenient: true, onProgress })).toBe('এক\nদুই\nতিন\nচার');
  expect(notes).toHaveLength(1);
});

test('one stray byte near the start does not make Bengali another encoding', async () => {
  const lines = Buffer.from('আজ শহরে অনেক বৃষ্টি হয়েছে\n'.repeat(20));
  const chunks = [Buffer.concat([lines, Buffer.from([0xe9, 0x20]), lines])];
  await expect(textOf(chunks)).rejects.toMatchObject({ code: 'bad-file', line: 21 });
  expect(await textOf(chunks, { lenient: true })).toBe(`${lines} ${lines}`);
});

test('a word that is too short to show its encoding is refused', () =>
  expect(textOf([iconv.encode('café\n', 'windows-1252')])).rejects.toThrow('cannot be told'));

test.each([
  ['windows-1252', 'blåbær på øya,a\nså søt,b'],
  ['windows-1251', 'text,label\nхорошо,a\nплохо,b'],
  ['windows-1256', 'هذا الفيلم جيد جدا ولم نكن نريد أن ينتهي في هذا الوقت\n'],
  ['utf-16le', 'text,label\n'],
])('%s that cannot be told is refused, until it is named', async (encoding, text) => {
  const chunks = [iconv.encode(text, encoding)];
  await expect(textOf(chunks)).rejects.toThrow('give its `encoding`');
  expect(await textOf(chunks, { encoding })).toBe(text);
});

test('a named encoding leaves UTF-8 alone', async () =>
  expect(await textOf([Buffer.from('ভালো')], { encoding: 'windows-1252' })).toBe('ভালো'));

test('bytes that are not text are refused, but a stray NUL is not', async () => {
  await expect(textOf([Buffer.from('text,label\n', 'utf16le')])).rejects.toThrow('not a text file');
  expect(await textOf([Buffer.from('a\0\n')])).toBe('a\0\n');
});
