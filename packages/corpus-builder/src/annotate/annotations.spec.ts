import { expect, test } from '@jest/globals';
import { readAnswers, readExamples, writeRows } from '@covtinet/datasets';
import { readFileSync, writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { agree, merge, writeSheets } from '../index.js';

const path = scratchFolder();
let files = 0;
function sheet(content) {
  writeFileSync(path(`${++files}.csv`), content);
  return path(`${files}.csv`);
}

test("the paper's counts give kappa 0.8275", async () => {
  const runs = (...counts) =>
    counts.flatMap((count, run) => Array(count).fill(run % 2 ? 'non-covid' : 'covid'));
  const table = (labels) => sheet(`id,label\n${labels.map((label, id) => `${id},${label}\n`).join('')}`);
  const { kappa, items, disputed } = await agree([
    table(runs(14_595, 143_176)),
    table(runs(12_420, 2175, 2431, 140_745)),
  ]);
  expect([kappa, items, disputed]).toEqual([expect.closeTo(0.8275, 4), 157_771, 4606]);
});

test('order, headers, spelling and unfinished rows do not matter, and one label for all has no kappa', async () => {
  expect(
    await agree([sheet('1,yes\n2,yes\n3,yes\n4,yes\n'), sheet('Label;ID\nYES ;2\nYes;1\n;3\nyes;4\n')]),
  ).toEqual({ kappa: null, agreement: 1, items: 3, disputed: 0 });
});

test.each([
  ['id,label\n1,a\n1,b\n', /:3: The id "1" is also on line 2/],
  ['id,label\n1.24514E+18,a\n2,b\n', /:2: .*rounded by a spreadsheet/],
  ['id,label\n1245138123456780000,a\n1245138123456790000,b\n', /rounded by a spreadsheet/],
  ['id,label\n,a\n2,b\n', /:2: This row has no id/],
  ['id,text,label\n1,second,a\n2,first,b\n', /:2: The id "1" has another text/],
  ['id,label\n8,a\n9,b\n', /No id has a label in every sheet/],
])('%j is refused', (content, message) =>
  expect(agree([sheet('id,text,label\n1,first,a\n2,second,b\n'), sheet(content)])).rejects.toThrow(message),
);

test('an expert settles disputes, and without one a majority does', async () => {
  const sheets = ['a a b', 'a b c', 'a b a'].map((labels) =>
    sheet(
      `id,text,label\n${labels
        .split(' ')
        .map((label, id) => `${id},text ${id},${label}\n`)
        .join('')}`,
    ),
  );
  await agree(sheets, { out: path('disputed.csv') });
  expect(readFileSync(path('disputed.csv'), 'utf8')).toMatch(
    /annotator_3\r?\n1,text 1,,a,b,b\r?\n2,text 2,,b,c,a/,
  );
  expect(await merge(sheets, path('majority.csv'))).toMatchObject({
    rows: 2,
    unanimous: 1,
    byMajority: 1,
    disputed: 1,
  });
  writeFileSync(
    path('disputed.csv'),
    readFileSync(path('disputed.csv'), 'utf8').replace('text 2,', 'text 2,C'),
  );
  await merge(sheets, path('majority.csv'), { expert: path('disputed.csv'), force: true });
  expect((await readExamples(path('majority.csv'))).map(({ label }) => label)).toEqual(['a', 'b', 'c']);
  await expect(agree(sheets, { out: path('disputed.csv') })).rejects.toThrow(/exists/);
  await expect(merge(sheets.slice(0, 2), sheets[2], { force: true })).rejects.toThrow(
    /not just an earlier output/,
  );
});

test.each(['xlsx', 'csv', 'tsv'])('in %s, a formula stays text and comes back unchanged', async (format) => {
  const texts = ['=1+1', '@name said', '-5 degrees', "'=already quoted", 'two\nlines "and" ভালো 😷'];
  await writeRows(path(`texts-${format}.jsonl`), [texts.map((text) => ({ text }))]);
  const written = await writeSheets(path(`texts-${format}.jsonl`), path(format), { format });
  if (format !== 'xlsx') expect(readFileSync(written.files[0], 'utf8')).not.toMatch(/[,\t]"?[=@-]/);
  const ids = (await readAnswers(written.files[0])).map(({ id }) => id);
  const labels = sheet(`id,label\n${ids.map((id) => `${id},x\n`).join('')}`);
  for (const out of ['jsonl', 'xlsx']) {
    await merge(written.files, path(`${format}.${out}`), { expert: labels });
    expect((await readExamples(path(`${format}.${out}`))).map(({ text }) => text).sort()).toEqual(
      texts.toSorted(),
    );
  }
  await expect(writeSheets(path(`texts-${format}.jsonl`), path(format), { format })).rejects.toThrow(
    /may hold someone's labels/,
  );
});
