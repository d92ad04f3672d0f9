import { expect, test } from '@jest/globals';
import { readExamples } from '@covtinet/datasets';
import { cleanText } from '@covtinet/task/presets';
import { covtinet } from '../../../tools/jest/command-line.js';
import { dataPath, runReference } from '../../../tools/jest/references.js';
import { forRelease } from '../../../tools/jest/release.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';

const path = scratchFolder();
const CASES = [
  { model: 'naive-bayes', features: ['words'], weighting: 'counts', seeds: 1 },
  { model: 'svm', features: ['words', 'chars'], wordNgrams: 2, cost: 0.25, seeds: 1 },
  { model: 'logistic', features: ['words'], wordNgrams: 2, cost: 5, seeds: 1 },
  ...forRelease([
    { model: 'tree', features: ['words'], seeds: 8 },
    { model: 'forest', features: ['words'], trees: 40, seeds: 4 },
  ]),
];
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

/** Through the command line, since tight loops run many times slower in Jest's sandbox. */
function accuracyOf(set, [train, tested], options) {
  const flags = Object.entries(options).flatMap(([name, value]) => [`--${name.replace('N', '-n')}`, value]);
  const { stdout } = covtinet([
    'train',
    dataPath(set, train),
    '--test',
    dataPath(set, tested),
    '--out',
    path('model'),
    '--force',
    '--json',
    ...flags,
  ]);
  return JSON.parse(stdout).test.accuracy;
}

test.each([
  ['bengali/bemoc-emotion', 'train.tsv.gz', 'val.tsv'],
  ...forRelease([['english/wnut2020', 'train.tsv', 'valid.tsv']]),
])('on the same words of %s, each model is as accurate as in scikit-learn', async (set, ...files) => {
  const [train, tested] = await Promise.all(files.map((file) => readExamples(dataPath(set, file))));
  const pairs = (examples) => examples.map(({ text, label }) => [cleanText(text), label]);
  const theirs = runReference('classic_models.py', [], {
    train: pairs(train),
    test: pairs(tested),
    cases: CASES,
  });
  const gaps = [];
  for (const [index, { seeds, ...options }] of CASES.entries()) {
    const ours = Array.from({ length: seeds }, (_, seed) => accuracyOf(set, files, { ...options, seed }));
    // Half a point, or for a model that depends on its seed, scikit-learn's own spread.
    const allowed = Math.max(0.005, Math.max(...theirs[index]) - Math.min(...theirs[index]));
    if (Math.abs(mean(ours) - mean(theirs[index])) > allowed)
      gaps.push({ ...options, ours, theirs: theirs[index] });
  }
  expect(gaps).toEqual([]);
});
