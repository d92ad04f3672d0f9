import { writeRows } from '@covtinet/datasets';
import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { readAnalogies } from './read-analogies.js';
import { readPairs } from './read-pairs.js';

const path = scratchFolder();

function save(name: string, content: string | Buffer): string {
  writeFileSync(path(name), content);
  return path(name);
}

describe('readPairs', () => {
  const pairs = [
    ['রোগ', 'অসুখ', 9.5],
    ['mask', 'rice', 1],
    ['টিকা', 'ওষুধ', 6.25],
  ];
  const lines = (separator: string): string => pairs.map((pair) => `${pair.join(separator)}\n`).join('');

  it.each<[string, string | Buffer]>([
    ['comments.txt', `# A set\n# Word 1\tWord 2\tHuman (mean)\n${lines('\t')}`],
    ['spaces.txt', lines('  ')],
    ['title.csv', `My pairs, 2021,,\n,,\nword1,word2,score\n${lines(',')}\n,,\n`],
    ['german.csv', `\ufeffa;b;c\r\n${lines(';').replaceAll('.', ',').replaceAll('\n', '\r\n')}`],
    ['excel.txt', Buffer.from(`\ufeff${lines('\t')}`, 'utf16le')],
    ['zipped.tsv.gz', gzipSync(lines('\t'))],
    ['digits.txt', 'রোগ অসুখ ৯.৫\nmask rice ১\nটিকা ওষুধ ৬.২৫\n'],
    ['numbered.csv', `,a,b,c\n${pairs.map((pair, row) => `${row},${pair}\n`).join('')}`],
    [
      'wide.txt',
      `a\tb\tPOS\tSimLex\tconc\tSD(SimLex)\n${pairs.map(([a, b, x]) => `${a}\t${b}\tN\t${x}\t2\t3\n`).join('')}`,
    ],
  ])('reads %s', async (name, content) => {
    expect(await readPairs(save(name, content))).toEqual({ name: name.split('.')[0], pairs });
  });

  it('reads a workbook', async () => {
    async function* rows() {
      yield pairs.map(([one, other, score]) => ({ one, other, score }));
    }
    await writeRows(path('pairs.xlsx'), rows());
    expect((await readPairs(path('pairs.xlsx'))).pairs).toEqual(pairs);
  });

  it('reads back any pairs, with any separator', () => {
    const word = fc.stringMatching(/^[a-dক-ঙ]{1,6}$/);
    const rows = fc.array(
      fc.tuple(
        word,
        word,
        fc.integer({ min: -999, max: 999 }).map((n) => n / 100),
      ),
      { minLength: 1 },
    );
    return fc.assert(
      fc.property(
        rows,
        fc.constantFrom('\t', ',', ';', ' '),
        fc.constantFrom('txt', 'csv'),
        async (list, separator, ending) => {
          const file = save(`any.${ending}`, list.map((pair) => pair.join(separator)).join('\n'));
          expect((await readPairs(file)).pairs).toEqual(list);
        },
      ),
      { numRuns: 40 },
    );
  });

  it.each([
    ['', /no rated word pairs/],
    [`${lines('\t')}bed\tward\n`, /:4: This row is not a rated/],
    [`${lines(',')}bed,ward,7,5\n`, /:4: This row is not a rated/],
    [`a,b,score\nbed,ward,n/a\n${lines(',')}`, /:2: This row is not a rated/],
    [`bed,ward,\n${lines(',')}`, /:1: This row is not a rated/],
    ['a b 1 2\nc d 3 4\n', /columns 3, 4 could be the rating/],
  ])('refuses %j', (text, message) => expect(readPairs(save('bad.txt', text))).rejects.toThrow(message));
});

describe('readAnalogies', () => {
  const questions = [
    ['রাজা', 'রানী', 'ছেলে', 'মেয়ে'],
    ['go', 'went', 'see', 'saw'],
  ];
  const lines = (separator: string): string =>
    questions.map((words) => `${words.join(separator)}\n`).join('');

  it.each([
    ['লিঙ্গ.txt', lines(' ').replaceAll('\n', ' \r\n\r\n')],
    ['header.csv', `My questions\nword1,word2,word3,word4\n${lines(',')}`],
    ['tabs.tsv', `# one two three\n${lines('\t')}`],
  ])('names the category of %s after the file', async (name, text) => {
    expect(await readAnalogies(save(name, text))).toEqual([{ name: name.split('.')[0], questions }]);
  });

  it('takes the order of the words, and the category, from a header', async () => {
    const file = save('named.csv', 'D,C,B,A,category,note\nsaw,see,went,go,tense,\n');
    expect(await readAnalogies(file)).toEqual([{ name: 'tense', questions: [questions[1]] }]);
  });

  it('splits at section rows, even one of four fields', async () => {
    const categories = await readAnalogies(
      save('sections.txt', `: one\n${lines(' ')}: empty\n: a b c\n${lines(' ')}`),
    );
    expect(categories).toEqual([
      { name: 'one', questions },
      { name: 'a b c', questions },
    ]);
  });

  it('refuses a row that is not a question', async () => {
    await expect(readAnalogies(save('bad.txt', `${lines(' ')}a b c\n`))).rejects.toThrow(
      /:3: This row has 3 words/,
    );
    await expect(readAnalogies(save('bad.txt', 'a b 1\n'))).rejects.toThrow(/no analogies/);
  });
});
