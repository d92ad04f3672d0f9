import { expect, test } from '@jest/globals';
import { encode } from '@covtinet/transformer-finetune';
import { writeFileSync } from 'node:fs';
import { covtinet } from '../../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { tinyCheckpoint } from '../../../../tools/jest/tiny-checkpoint.js';

const scratch = scratchFolder();
const run = (line, input) =>
  covtinet(line.split(' '), {
    input,
    cwd: scratch(),
    env: { HF_HUB_OFFLINE: '1', HF_HUB_CACHE: scratch('none') },
  });
const linesOf = ({ stdout }) => stdout.trimEnd().split('\n');
const { model: encoder } = await tinyCheckpoint(scratch('tiny'));

test("a table's rows and stdin's lines get the library's vectors, in order, and cut texts are counted", async () => {
  const texts = ['rain', 'the goal '.repeat(9).trim(), 'storm coach'];
  const expected = await encode(texts, { encoder, maxLength: 8 });
  writeFileSync(scratch('texts.csv'), `id,text\n${texts.map((text, at) => `r${at},${text}\n`).join('')}`);
  const fromFile = run('encode texts.csv --encoder hf:tiny --max-length 8 --json');
  const rows = linesOf(fromFile).map((line) => JSON.parse(line));
  expect(rows.map(({ id }) => id)).toEqual(['r0', 'r1', 'r2']);
  expect(fromFile.stderr).toContain('1 of 3 texts were cut at 8 tokens.');
  const fromStdin = linesOf(run('encode --encoder hf:tiny --max-length 8', `${texts.join('\n')}\n`));
  expected.forEach((vector, at) => {
    const near = Array.from(vector, (value) => expect.closeTo(value, 5));
    expect(rows[at].vector).toEqual(near);
    expect(fromStdin[at].split('\t').map(Number)).toEqual(near);
  });
});

test.each([
  ['encode', /LaBSE: This model is not in the cache/],
  ['encode missing.csv', /missing.csv: No such file/],
  ['encode --encoder hf:tiny --max-length 99', /at most 32 tokens.*--max-length/],
])('%s is refused', (line, message) => {
  expect(run(line)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});
