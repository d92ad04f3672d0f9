import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { mkdirSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { randomBytes } from 'node:crypto';
import writeWorkbook from 'write-excel-file/node';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { readExamples, readLabelled, type ReadOptions } from './index.js';

const scratch = scratchFolder();
function save(name: string, content: string | Uint8Array) {
  writeFileSync(scratch(name), content);
  return scratch(name);
}
const read = (name: string, content: string | Uint8Array, options?: ReadOptions) =>
  readExamples(save(name, content), options);

const ROWS = [
  ['দেশে সংক্রমণ বাড়ছে, সাবধান', 'covid'],
  ['She said "stay home"; we did ', 'covid'],
  ['NA', 'NA'],
  ['two\nlines in one text', 'other'],
  ['খেলা শেষ হলো আজ', 'other'],
  ['news, of a kind', 'NA'],
];
const EXAMPLES = ROWS.map(([text, label]) => ({ text, label }));
const HEADED = [['text', 'label'], ...ROWS];
const quote = (cell: string) => (/[",;|\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
const table = (rows: string[][], separator = ',', end = '\n') =>
  rows.map((cells) => cells.map(quote).join(separator) + end).join('');
const jsonLines = EXAMPLES.map((example) => JSON.stringify(example)).join('\n');

describe('the same examples come from', () => {
  test.each<[string, string, string | Uint8Array]>([
    ['a clean file', 'a.csv', table(HEADED)],
    ['no last line break', 'a.csv', table(HEADED).trimEnd()],
    ['no header', 'a.csv', table(ROWS)],
    ['no header, with tabs', 'a.tsv', table(ROWS, '\t')],
    ['a title', 'a.csv', `Tweets\n\n${table(HEADED)}`],
    ['a padded title', 'a.csv', `Our data,\n,\n${table(HEADED)}`],
    ['a title with commas', 'a.csv', `Saved on 3 May, 2020, by me\n${table(HEADED)}`],
    ['a title above no header', 'a.csv', `Our data\n${table(ROWS)}`],
    ["Excel's sep= line", 'a.csv', `sep=;\n${table(HEADED, ';')}`],
    ['blank rows', 'a.csv', `\n${table(HEADED, ',', '\n\n,\n  \n')}`],
    ['a BOM and CRLF', 'a.csv', `\uFEFF${table(HEADED, ',', '\r\n')}`],
    ['lone CRs', 'a.csv', table(HEADED, ',', '\r')],
    [
      'two joined files',
      'a.csv',
      table(HEADED.slice(0, 3), ',', '\r\n') + table([HEADED[0], ...ROWS.slice(2)]),
    ],
    ['semicolons', 'a.CSV', table(HEADED, ';')],
    ['bars', 'a.csv', table(HEADED, '|')],
    ['tabs under the wrong name', 'a.csv', table(HEADED, '\t')],
    ['trailing separators', 'a.csv', table(HEADED, ',', ',,\n')],
    ["Excel's UTF-16 text", 'a.txt', Buffer.from(`\uFEFF${table(HEADED, '\t', '\r\n')}`, 'utf16le')],
    ['gzip', 'a.tsv.gz', gzipSync(table(HEADED, '\t'))],
    ['gzip under a plain name', 'a.csv', gzipSync(table(HEADED))],
    ['swapped columns', 'a.csv', table(HEADED.map((cells) => cells.toReversed()))],
    ['JSON Lines', 'a.jsonl', `${jsonLines}\n\n`],
    ['a JSON array', 'a.json', JSON.stringify(EXAMPLES, null, 2)],
    ...[
      'Tweet,Category',
      'sentence,classes',
      'tweet_text,Sentiment',
      'লেখা,শ্রেণি',
      'kotha,dhoron',
      '0,1',
    ].map((header): [string, string, string] => [
      `the header ${header}`,
      'a.csv',
      `${header}\n${table(ROWS)}`,
    ]),
  ])('%s', async (_, name, content) => {
    expect(await read(name, content)).toEqual(EXAMPLES);
  });

  test('xlsx with a title, beside a sheet of notes', async () => {
    const sheets = [
      { sheet: 'Notes', data: [['Comments'], ['Made in May']] },
      { sheet: 'Data', data: [['Our data'], [], ...HEADED] },
    ];
    expect(await read('a.xlsx', await writeWorkbook(sheets).toBuffer())).toEqual(EXAMPLES);
  });

  test('xlsx that spells characters as references', async () => {
    const rows = [
      ['text', 'label'],
      ['mask EMOJI', 'a'],
      ['none', 'b'],
    ];
    const parts = unzipSync(await writeWorkbook(rows).toBuffer());
    for (const [name, xml] of Object.entries(parts)) {
      parts[name] = strToU8(strFromU8(xml).replace('EMOJI', '&#128567;&#x1F489;&#2453;&amp;#128567;'));
    }
    expect((await read('a.xlsx', zipSync(parts)))[0].text).toBe('mask 😷💉ক&#128567;');
  });

  test('a glob with parentheses, in a folder with brackets', async () => {
    mkdirSync(scratch('Downloads [2020] (1)'));
    save('Downloads [2020] (1)/data (1).csv', table(HEADED));
    save('Downloads [2020] (1)/data 1.csv', 'not this');
    expect(await readExamples(scratch('Downloads [2020] (1)', '*(1).csv'))).toEqual(EXAMPLES);
  });

  test('a glob, with each file once', async () => {
    mkdirSync(scratch('parts'));
    save('parts/2.jsonl', jsonLines);
    const first = save('parts/1 [old].csv', table(HEADED));
    expect(await readExamples([first, scratch('parts', '*')])).toEqual([...EXAMPLES, ...EXAMPLES]);
  });
});

test("a workbook's numbers and times are read as Excel shows them", async () => {
  const time = { value: new Date(Date.UTC(2020, 2, 1)), type: Date, format: 'yyyy-mm-dd hh:mm' };
  const parts = unzipSync(
    await writeWorkbook([
      ['text', 'label'],
      [time, 1.5],
    ]).toBuffer(),
  );
  const sheet = strFromU8(parts['xl/worksheets/sheet1.xml']);
  parts['xl/worksheets/sheet1.xml'] = strToU8(
    sheet.replace('>1.5<', '>1.1000000000000001<').replace('>43891<', '>43891.99999999999<'),
  );
  expect(await read('a.xlsx', zipSync(parts))).toEqual([{ text: '2020-03-02', label: '1.1' }]);
});

test("Python's NaN is a gap, and a spreadsheet's total is no example", async () => {
  const lines =
    '{"text": "NaN, they said", "label": 1, "score": -Infinity}\n{"text": "no label", "label": NaN}';
  expect(await read('a.jsonl', lines)).toEqual([{ text: 'NaN, they said', label: '1' }]);
  expect(await read('a.csv', 'text,label\ngood,1\ntotal,0\nfine,1\nTotal,2\n')).toHaveLength(3);
});

test('any texts come back unchanged', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'aক ",;\t\r\n|') }).map((rest) => `x${rest}`);
  await fc.assert(
    fc.property(
      fc.array(text, { minLength: 1 }),
      fc.constantFrom(...',;'),
      fc.constantFrom('\n', '\r\n'),
      async (texts, separator, end) => {
        const content = table([['label', 'text'], ...texts.map((text) => ['a', text])], separator, end);
        expect((await read('any.csv', content)).map(({ text }) => text)).toEqual(texts);
      },
    ),
  );
});

test('rows that straddle chunks keep their texts and line numbers', async () => {
  const rows = Array.from({ length: 9000 }, (_, index) => [`সারি ${index},\n"দ্বিতীয়" লাইন`, 'a']);
  const content = table([HEADED[0], ...rows], ',', '\r\n');
  expect((await read('long.csv', content)).map(({ text }) => text)).toEqual(rows.map(([text]) => text));
  await expect(read('long.csv', `${content}a,b,c\n`)).rejects.toMatchObject({ line: 18_002 });
});

describe('quotes in a TSV are text', () => {
  const plain = Array.from({ length: 30_000 }, (_, index) => `plain text ${index}`);
  test.each([
    ['if one is never closed', ['"Stay home', 'they said']],
    ['if words follow the closing one', ['"Fine"', '"Stay home" they said']],
    ['if two stray ones pair up across rows', ['"Stay home', 'now', 'they said"']],
    ['if the first bad one comes late', ['"Fine"', ...plain, '"Stay home']],
  ])('%s', async (_, texts) => {
    const examples = await read('q.tsv', `text\tlabel\n${texts.map((text) => `${text}\ta\n`).join('')}`);
    expect(examples.map(({ text }) => text)).toEqual(texts);
  });
});

test.each([
  ['a.csv', 'tweet_id,text,label\n9007199254740993,NA,1\n'],
  ['a.csv', 'id, text, label\n9007199254740993, NA, 1\n'],
  ['a.jsonl', '{"id": 9007199254740993, "text": "NA", "label": 1}'],
])('ids and NA stay strings in %s', async (name, content) => {
  expect(await read(name, content)).toEqual([{ id: '9007199254740993', text: 'NA', label: '1' }]);
});

test('a label that is also a column name does not make its row a header', async () => {
  const rows = [
    ['It rained all day', 'news'],
    ['Why is it so', 'question'],
    ['We won', 'news'],
    ['Who', 'question'],
  ];
  expect(await read('a.csv', table(rows))).toHaveLength(4);
});

test('of a class name and its number, the name is the label', async () => {
  const content = ',cleaned,labels,classes\n0,good day,0,joy\n1,bad day,1,anger\n2,fine day,0,joy\n';
  expect((await read('a.csv', content))[1]).toEqual({ id: '1', text: 'bad day', label: 'anger' });
});

test('columns are chosen by name in any case or by number, and texts are joined', async () => {
  const options = { textColumn: ['HEAD', '3'], labelColumn: 2 };
  expect(await read('a.csv', 'head,kind,rest\nOne,a,two\n,b,three\n', options)).toEqual([
    { text: 'One two', label: 'a' },
    { text: 'three', label: 'b' },
  ]);
});

test('rows with an empty text or label are counted and reported', async () => {
  const notes: string[] = [];
  const path = save('a.csv', 'text,label\nfine,a\n ,b\nlonely\n\ngood,b\n');
  const result = await readLabelled(path, {
    onProgress: (event) => event.type === 'note' && notes.push(event.message),
  });
  expect(result).toMatchObject({ rows: 4, skipped: 2, files: [path] });
  expect(notes).toEqual([expect.stringMatching(/skipped 2 rows.*line 3/)]);
});

describe('refuses', () => {
  const sheets = ['train', 'test'].map((sheet) => ({ sheet, data: HEADED }));

  test.each<[string, string, string | Uint8Array, RegExp, ReadOptions?]>([
    ['an unclosed quote', 'a.csv', 'text,label\nfine,a\n"open,b\nmore,a\n', /:3: A quote/],
    ['an unclosed quote before a closed one', 'a.csv', 'text,label\n"open,b\n"shut",a\n', /:2: A quote/],
    ['an unquoted comma', 'a.csv', 'text,label\nfine,a\none, two,b\n', /:3: This row has 3 cells/],
    ['a truncated gzip', 'a.csv.gz', gzipSync(table(HEADED)).subarray(0, -6), /cut short/],
    ['an empty file', 'a.csv', '', /no rows/],
    ['a header alone', 'a.csv', 'text,label\n', /no rows/],
    ['no labels', 'a.csv', 'id,text\n1,one day\n2,two days\n', /No column looks like the label/],
    ['two texts', 'a.csv', 'tweet,comment,label\na b,c d,x\n', /"tweet", "comment".*`textColumn`/],
    ['two labels', 'a.csv', 'text,topic,emotion\na,x,p\nb,x,q\n', /"topic", "emotion".*`labelColumn`/],
    [
      'an unknown column',
      'a.csv',
      table(HEADED),
      /no column "body".*"text", "label"/,
      { textColumn: 'body' },
    ],
    ['one column twice', 'a.csv', table(HEADED), /chosen twice/, { textColumn: 1, labelColumn: 'text' }],
    ['column 0', 'a.csv', table(HEADED), /no column "0"/, { labelColumn: '0' }],
    ['broken JSON', 'a.jsonl', `${jsonLines}\n{"text": "cut`, /:7: This is not valid JSON/],
    ['JSON that is no object', 'a.jsonl', '"text"\n', /not a JSON object/],
    ['a zip archive', 'a.xlsx', zipSync({ 'a.txt': strToU8('a') }), /not an xlsx/],
    ['an old workbook', 'a.xls', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /old \.xls/],
  ])('%s', async (_, name, content, message, options = {}) => {
    await expect(read(name, content, options)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    });
  });

  test('two likely sheets, until one is chosen', async () => {
    const path = save('two.xlsx', await writeWorkbook(sheets).toBuffer());
    await expect(readExamples(path)).rejects.toThrow(/"train", "test".*`sheet`/);
    await expect(readExamples(path, { sheet: 3 })).rejects.toThrow('no sheet "3"');
    expect(await readExamples(path, { sheet: 'TEST' })).toEqual(EXAMPLES);
  });

  test('a workbook that claims a huge size, without unpacking it', async () => {
    const bytes = Buffer.from(zipSync({ 'sheet.xml': [randomBytes(1e6), { level: 1 }] }));
    // The unpacked size, in the zip's central directory.
    bytes.writeUInt32LE(6e8, bytes.lastIndexOf('PK\x01\x02') + 24);
    await expect(read('huge.xlsx', bytes)).rejects.toMatchObject({ code: 'too-large' });
  });

  test('a missing file, a pattern with no match and a folder', async () => {
    await expect(readExamples(scratch('none.csv'))).rejects.toMatchObject({ code: 'missing-file' });
    await expect(readExamples(scratch('none*.csv'))).rejects.toThrow('No file matches');
    await expect(readExamples(scratch())).rejects.toThrow('is a folder');
  });
});
