import { expect, test } from '@jest/globals';
import { writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { readExamples } from './index.js';

const path = scratchFolder();
let notes = [];
function read(name, records, options = {}) {
  const content = name.endsWith('.json')
    ? JSON.stringify(records)
    : records.map((row) => JSON.stringify(row)).join('\n');
  writeFileSync(path(name), content);
  notes = [];
  return readExamples(path(name), {
    ...options,
    onProgress: ({ message }) => message && notes.push(message),
  });
}

const chose = (choice, more = {}, from_name = 'mood') => ({
  result: [{ from_name, to_name: 'text', type: 'choices', value: { choices: [choice] } }],
  ...more,
});
const task = (id, annotations, more = {}) => ({
  id,
  data: { text: `text ${id}`, label: 'old' },
  project: 7,
  annotations,
  ...more,
});

test("Label Studio's labels are the annotators' settled choices, and nothing else", async () => {
  const tasks = [
    task(1, [chose('glad')]),
    task(2, [chose('glad', { was_cancelled: true }), chose('sad')]),
    task(3, [chose('glad'), chose('sad'), chose('sad')]),
    task(4, [chose('glad', { ground_truth: true }), chose('sad'), chose('sad')]),
    task(5, [chose('glad'), chose('sad')]),
    task(6, [], { predictions: [chose('glad')] }),
  ];
  expect(await read('tasks.json', tasks)).toEqual(
    ['glad', 'sad', 'sad', 'glad'].map((label, row) => ({
      id: `${row + 1}`,
      text: `text ${row + 1}`,
      label,
    })),
  );
  expect(notes.join()).toMatch(/majority of the annotators in 1 task.*skipped 2 rows/);
  expect(await read('one.json', tasks[0])).toMatchObject([{ label: 'glad' }]);
});

test('two questions need a choice, and spans are refused', async () => {
  const both = [task(1, [{ result: [...chose('glad').result, ...chose('news', {}, 'kind').result] }])];
  await expect(read('two.json', both)).rejects.toThrow('"mood", "kind"');
  expect(await read('two.json', both, { labelColumn: 'kind' })).toMatchObject([{ label: 'news' }]);
  const span = { from_name: 'who', type: 'labels', value: { start: 0, end: 4, labels: ['PER'] } };
  await expect(read('spans.json', [task(1, [{ result: [span] }])])).rejects.toThrow('spans within the text');
});

test("a tool's own columns are never guessed to be the label", async () => {
  const rows = [1, 2, 3, 4].map((id) => ({
    text: `text ${id}`,
    project: 7,
    annotator: id % 2,
    answer: 'accept',
    _task_hash: id,
  }));
  await expect(read('bare.jsonl', rows)).rejects.toThrow('No column looks like the label');
});

const asked = (...rows) => rows.map(([text, label, answer]) => ({ text, label, answer, _task_hash: 1 }));

test("Prodigy's rejected and ignored questions are not learnt", async () => {
  const rows = asked(
    ['one', 'a', 'accept'],
    ['one', 'b', 'accept'],
    ['two', 'a', ' Reject'],
    ['three', 'b', 'ignore'],
  );
  expect(await read('binary.jsonl', rows.slice(1))).toEqual([{ text: 'one', label: 'b' }]);
  expect(notes).toEqual([expect.stringContaining('left out 2 rows')]);
  expect((await read('binary.jsonl', rows, { multiLabel: true }))[0].labels).toEqual(['a', 'b']);
});

test('where one label is asked about, the answer is what can be learnt', async () => {
  const rows = asked(['one', 'RUDE', 'accept'], ['two', 'RUDE', 'reject'], ['three', 'RUDE', 'ignore']);
  await expect(read('one.jsonl', rows)).rejects.toThrow('set `labelColumn` to "answer"');
  const examples = await read('one.jsonl', rows, { labelColumn: 'answer' });
  expect(examples.map(({ label }) => label)).toEqual(['accept', 'reject']);
});

test("Prodigy's choices are in accept", async () => {
  const options = [{ id: 'a' }, { id: 'b' }];
  const rows = [
    ['a', 'accept'],
    ['b', 'accept'],
    ['b', 'reject'],
  ].map(([choice, answer]) => ({
    text: `${answer} ${choice}`,
    label: 'suggested',
    options,
    accept: [choice],
    answer,
  }));
  expect((await read('choice.jsonl', rows)).map(({ label }) => label)).toEqual(['a', 'b']);
});
