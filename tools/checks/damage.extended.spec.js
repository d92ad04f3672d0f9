// These set limits on a process with util-linux's prlimit.
import { expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { covtinet, launcher } from '../jest/command-line.js';
import { forRelease } from '../jest/release.js';
import { inRepository } from '../jest/sample.js';
import { scratchFolder } from '../jest/scratch.js';
import { asCsv, topicExamples } from '../jest/topics.js';

const scratch = scratchFolder();
const limited = (limit, ...args) =>
  spawnSync('prlimit', [limit, process.execPath, ...args], { encoding: 'utf8', timeout: 500_000 });

test.each([100, ...forRelease([1000])])(
  'damaged files crash and hang no parser in %i cases, in 2 GB',
  (cases) => {
    const { status, stdout, stderr } = limited(
      '--data=2000000000',
      inRepository('tools/checks/fuzz/run.js'),
      '--cases',
      cases,
    );
    expect({ status, stderr, faults: stdout.split('\n').filter((line) => line.includes(', case ')) }).toEqual(
      {
        status: 0,
        stderr: '',
        faults: [],
      },
    );
    expect(stdout.match(/"refused":[1-9]/g)).toHaveLength(8);
  },
);

test.each(['svm', 'cnn'])('a disk that fills while %s is saved loses no earlier model', (model) => {
  const [data, out] = [scratch('data.csv'), scratch(model, 'model')];
  const contents = () => readdirSync(out).map((name) => [name, readFileSync(scratch(model, 'model', name))]);
  writeFileSync(data, asCsv(topicExamples(60)));
  expect(covtinet(['train', data, '--model', 'naive-bayes', '--out', out]).status).toBe(0);
  const before = contents();
  const { status, stderr } = limited(
    '--fsize=4000',
    launcher,
    'train',
    data,
    '--model',
    model,
    '--out',
    out,
    '--force',
  );
  expect([status, stderr]).toEqual([2, expect.stringContaining('larger than the disk allows')]);
  expect(contents()).toEqual(before);
  expect(readdirSync(scratch(model))).toEqual(['model']);
});
