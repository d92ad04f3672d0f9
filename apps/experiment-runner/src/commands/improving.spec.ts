import { merge } from '@covtinet/corpus-builder';
import { readAnswers, readExamples, writeRows } from '@covtinet/datasets';
import { beforeAll, expect, test } from '@jest/globals';
import { writeFileSync } from 'node:fs';
import { covtinet } from '../../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { asCsv, topicExamples } from '../../../../tools/jest/topics.js';

const path = scratchFolder();
const examples = topicExamples(120);
const truth = new Map(examples.map(({ text, label }) => [text, label]));

function run(line, options = {}) {
  const { status, stdout, stderr } = covtinet([...line.split(' '), '--threads', 1], {
    cwd: path(),
    ...options,
  });
  expect({ status, stderr }).toMatchObject({ status: 0 });
  return stdout;
}

const runJson = (line, options = {}) =>
  run(`${line} --json`, options)
    .trimEnd()
    .split('\n')
    .map((row) => JSON.parse(row));

/** Two annotators fill in a folder's sheets, which are then merged. */
async function annotate(folder, format) {
  const sheets = ['annotator-1', 'annotator-2'].map((name) => path(folder, `${name}.${format}`));
  for (const sheet of sheets) {
    const rows = (await readAnswers(sheet)).map(({ id, text, others }) => ({
      id,
      text,
      label: truth.get(text),
      ...others,
    }));
    await writeRows(sheet, [rows], { force: true });
  }
  await merge(sheets, path(`${folder}.jsonl`));
}

beforeAll(() => {
  writeFileSync(path('first.csv'), asCsv(examples.slice(0, 30)));
  writeFileSync(
    path('pool.txt'),
    examples
      .slice(0, 45)
      .map(({ text }) => text)
      .join('\n'),
  );
  run('train first.csv --model svm --out model');
});

test('suggest, label and train form a loop that asks for each text once', async () => {
  const first = runJson('suggest model pool.txt --count 10 --sheets round');
  await annotate('round', 'xlsx');
  run('train first.csv round.jsonl --model svm --out next');
  const second = runJson('suggest next pool.txt --count 10');
  expect([first.length, second.length]).toEqual([10, 5]);
  const asked = [...first, ...second].sort((a, b) => a.row - b.row);
  expect(asked).toMatchObject(examples.slice(30, 45).map(({ text }, place) => ({ row: 31 + place, text })));
});

test("an audit's merged sheets and its rest are the mended data", async () => {
  const noisy = examples.with(0, { text: '', label: 'food' }).with(9, { ...examples[9], label: 'food' });
  writeFileSync(path('noisy.csv'), asCsv(noisy));
  const [suspect] = runJson(
    'audit noisy.csv --encoder none --count 3 --sheets review --format csv --rest rest.csv',
  );
  expect(suspect).toMatchObject({
    row: 10,
    line: 11,
    id: 'r9',
    text: examples[9].text,
    label: 'food',
    suggested: 'sport',
  });
  await annotate('review', 'csv');
  const mended = await readExamples([path('rest.csv'), path('review.jsonl')]);
  const pairs = (list) => list.map(({ text, label }) => `${label} ${text}`).sort();
  expect(pairs(mended)).toEqual(pairs(examples.slice(1)));
});

test("explain colours a text's words and lets no control character through", () => {
  const shown = run('explain model', {
    input: 'the \x1b[2J monsoon flood\n',
    env: { FORCE_COLOR: '1', NO_COLOR: undefined },
  });
  expect(shown).toContain('weather');
  expect(shown).toContain('\x1b[94m');
  expect(shown).not.toContain('\x1b[2J');
});

test("explain with no text gives each label's strongest words", () => {
  const found = runJson('explain model');
  expect(found.map(({ label }) => label)).toEqual(['food', 'sport', 'weather']);
  expect('goal match team coach league striker referee stadium'.split(' ')).toContain(found[1].words[0].word);
});
