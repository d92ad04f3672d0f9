import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { strFromU8, unzipSync } from 'fflate';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { readRows, writeRows } from './index.js';

const scratch = scratchFolder();
const ROW = { id: '9007199254740993', text: ' ভালো, "খুব"\r\n<&>\t_x0041_\x07😷 ', score: 0.25 };

test.each(['csv', 'tsv', 'xlsx', 'jsonl', 'json'])('%s is read back as written', async (extension) => {
  const path = scratch(`round.${extension}`);
  await writeRows(path, [[], [ROW], [ROW]]);
  await writeRows(path, [[ROW], [ROW]], { force: true });
  const cells = [];
  for await (const rows of readRows(path)) cells.push(...rows.map((row) => row.cells));
  expect(cells).toEqual([ROW, ROW].map((row) => ({ ...row, score: '0.25' })));
});

test('a CSV has a byte order mark, and formulas in it stay text', async () => {
  const texts = ['=1+1', '@home\nnow', '-2+3', ' =A1', '-1'];
  await writeRows(scratch('f.csv'), [texts.map((text) => ({ '=name': text }))]);
  expect(readFileSync(scratch('f.csv'), 'utf8')).toBe(
    `\uFEFF"'=name"\r\n"'=1+1"\r\n"'@home\nnow"\r\n"'-2+3"\r\n"' =A1"\r\n-1\r\n`.replaceAll("'", "'\u2060"),
  );
});

test.each(['csv', 'tsv', 'xlsx'])('any texts and names come back from %s unchanged', async (extension) => {
  const text = fc.string({ unit: fc.constantFrom(...`=@+-'\u2060aক1 ,;"\t\n`), maxLength: 6 });
  await fc.assert(
    fc.property(fc.array(text, { minLength: 1, maxLength: 8 }), async (texts) => {
      const rows = texts.map((text, id) => ({ id: `r${id}`, text, '@note': '=A1' }));
      await writeRows(scratch(`any.${extension}`), [rows], { force: true, isOurs: () => true });
      const read = (await Array.fromAsync(readRows(scratch(`any.${extension}`)))).flat();
      expect(read.map(({ cells }) => cells)).toEqual(rows);
    }),
    { seed: 1, numRuns: extension === 'xlsx' ? 10 : 100 },
  );
});

test("an apostrophe in another program's CSV is part of the text", async () => {
  writeFileSync(scratch('theirs-1.csv'), `\uFEFFid,text\r\n1,"'@home, they said'"\r\n2,'=3\r\n`);
  const rows = (await Array.fromAsync(readRows(scratch('theirs-1.csv')))).flat();
  expect(rows.map(({ text }) => text)).toEqual(["'@home, they said'", "'=3"]);
});

test('a formula in a workbook is a string cell', async () => {
  await writeRows(scratch('f.xlsx'), [[{ text: '=1+1' }]]);
  const parts = unzipSync(readFileSync(scratch('f.xlsx')));
  expect(strFromU8(parts['xl/worksheets/sheet1.xml'])).not.toMatch(/<f[ >]/);
  expect(strFromU8(parts['xl/sharedStrings.xml'])).toContain('>=1+1<');
});

test('force replaces only an earlier output, and never an input', async () => {
  const [ours, theirs] = [scratch('ours.csv'), scratch('theirs.csv')];
  const isOurs = (columns: string[]) => columns.includes('score');
  await writeRows(ours, [[ROW]]);
  writeFileSync(theirs, 'text,label\na,b\n');
  await expect(writeRows(ours, [[ROW]], { isOurs })).rejects.toThrow('`force`');
  await expect(writeRows(ours, [[ROW]], { isOurs, force: true, inputs: [ours] })).rejects.toThrow('an input');
  await expect(writeRows(theirs, [[ROW]], { isOurs, force: true })).rejects.toMatchObject({
    code: 'output-exists',
  });
  expect(readFileSync(theirs, 'utf8')).toBe('text,label\na,b\n');
  await writeRows(ours, [[{ score: 1 }]], { isOurs, force: true });
  expect(readFileSync(ours, 'utf8')).toBe('\uFEFFscore\r\n1\r\n');
});

test.each([
  ['a.csv', [[ROW], [{ late: 1 }]], '"late"'],
  ['a.xlsx', [[{ text: 'a'.repeat(40_000) }]], '32,767 characters'],
  ['a.pdf', [[ROW]], '.csv, .tsv'],
])('what %s cannot hold is refused, and no file is left', async (name, chunks, message) => {
  const before = readdirSync(scratch());
  await expect(writeRows(scratch(name), chunks)).rejects.toThrow(message);
  expect(readdirSync(scratch())).toEqual(before);
});
