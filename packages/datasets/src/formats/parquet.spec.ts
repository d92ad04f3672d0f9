import { expect, test } from '@jest/globals';
import { readFileSync, writeFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { readExamples, readRows } from '../index.js';

const path = scratchFolder();
const fixture = (writer) => fileURLToPath(new URL(`../../fixtures/${writer}.parquet`, import.meta.url));

test.each(['pandas', 'polars', 'datasets'])(
  'a file from %s gives its texts, ids and label names',
  async (writer) => {
    expect(await readExamples(fixture(writer))).toEqual([
      { id: '9007199254740993', text: 'টিকার দ্বিতীয় ডোজ শুরু 😷', label: 'health' },
      { id: '2', text: 'A late goal', label: 'sport' },
    ]);
    const examples = await readExamples(fixture(writer), { labelColumn: 'topics', multiLabel: true });
    expect(examples.map(({ labels }) => labels)).toEqual([['health'], ['sport'], ['money', 'health']]);
  },
);

test('a pipe is read too, with its dates as days', async () => {
  const rows = (await Array.fromAsync(readRows(Readable.from([readFileSync(fixture('polars'))])))).flat();
  expect(rows[2]).toMatchObject({ line: 3, cells: { date: '2020-03-03', label: '' } });
});

test('a file that is cut short is refused', async () => {
  writeFileSync(path('cut.parquet'), readFileSync(fixture('pandas')).subarray(0, 500));
  await expect(readExamples(path('cut.parquet'))).rejects.toMatchObject({ code: 'bad-file' });
});
