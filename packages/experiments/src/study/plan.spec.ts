import { expect, test } from '@jest/globals';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { planStudy, studyJsonSchema } from '../index.js';
import { hashOf } from '../running/hashes.js';
import { readPlan } from './plan.js';

const path = scratchFolder();
const inStudies = (name) => fileURLToPath(new URL(`../../../../studies/${name}`, import.meta.url));

const STUDY = `name: Test
data:
  train: data.csv
normalize: standard
embeddings:
  models:
    - method: [glove, fasttext]
      minCount: 2
classifiers:
  - model: [cnn, lstm]
    vectors: glove
    learningRate: 0.01
    grid:
      fusion: [average, concat]
ensembles:
  - name: vote
    members: [cnn, lstm]
    rule: average
`;

test.each([
  ['classifiers', 'clasifiers', 9, 'Did you mean "classifiers"?'],
  ['train:', 'trian:', 3, 'Did you mean "train"?'],
  ['standard', 'standart', 4, 'Did you mean "standard"?'],
  ['fasttext', 'fastText', 7, 'Did you mean "fasttext"?'],
  ['minCount', 'min_count', 8, 'Did you mean "minCount"?'],
  ['- method', '- methd', 7, 'Did you mean "method"?'],
  ['- model: [cnn, lstm]', '- model: [cnn, lsmt]', 10, 'Did you mean "lstm"?'],
  ['- model:', '- modle:', 10, 'Did you mean "model"?'],
  ['vectors: glove', 'vectors: glov', 11, 'Did you mean "glove"?'],
  ['vectors: glove', 'vectors: word2vec', 11, 'that "embeddings" makes'],
  ['learningRate', 'learning-rate', 12, 'Did you mean "learningRate"?'],
  ['0.01', '-1', 12, 'learningRate: Too small'],
  ['fusion:', 'fusoin:', 14, 'Did you mean "fusion"?'],
  ['concat]', 'concta]', 14, 'Did you mean "concat"?'],
  ['members: [cnn, lstm]', 'members: [cnn, lstn]', 17, 'Did you mean "lstm"?'],
  ['rule: average', 'rule: avrage', 18, 'Did you mean "average"?'],
  ['  train: data.csv', '  train: a\n  train: b', 4, 'unique'],
  ['  train: data.csv', '  train: a\n  folds: 2', 6, 'would have seen the test texts'],
  ['learningRate: 0.01', 'trees: 3', 12, 'cnn takes no "trees". It is an option of forest'],
  ['fusion: [average, concat]', 'smoothing: [1, 2]', 14, 'It is an option of auto, naive-bayes'],
  ['learningRate: 0.01', 'colour: red', 12, 'There is no option "colour". Use one of: '],
  ['learningRate: 0.01', 'multiLabel: true', 12, 'Give it under "data".'],
  ['learningRate: 0.01', 'embeddingEpochs: 3', 12, 'would do nothing, since no vectors are trained'],
  ['fusion: [average, concat]', 'dim: [8, 16]', 14, '`dim` would do nothing'],
  ['learningRate: 0.01', 'search: { filters: [4, 8] }', 12, '"budget" is missing'],
  ['learningRate: 0.01', 'search: { budget: 2 }', 12, 'no option to draw'],
  ['learningRate: 0.01', 'search: { budget: 2, epoch: [1] }', 12, 'Did you mean "epochs"?'],
  ['learningRate: 0.01', 'search: { budget: 2, epochs: { min: 3, max: 2 } }', 12, 'less than max'],
  ['learningRate: 0.01', 'search: { budget: 2, epochs: { min: 1, mx: 2 } }', 12, 'Did you mean "max"?'],
  ['learningRate: 0.01', 'search: { budget: 2, dropout: { min: 0, max: 0.5, log: true } }', 12, 'above 0'],
  ['learningRate: 0.01', 'search: { budget: 1, dropout: { min: 0, max: 1.01 } }', 12, 'dropout: Too big'],
  ['learningRate: 0.01', 'search: { budget: 2, fusion: [pca] }', 12, 'in the grid too'],
  ['learningRate: 0.01', 'search: { budget: 9999, epochs: [1] }', 12, '2000 models at most'],
  ['minCount: 2', 'buckets: 9', 8, 'glove takes no "buckets". It is an option of fasttext'],
  ['name: Test\n', '', 1, '"name" is missing'],
])('%j written as %j is refused at line %i', async (right, wrong, line, words) => {
  writeFileSync(path('study.yaml'), STUDY.replace(right, wrong));
  await expect(planStudy(path('study.yaml'))).rejects.toMatchObject({
    name: 'InputError',
    line,
    message: expect.stringContaining(words),
  });
});

test('a model serves the study’s metric, unless it names its own', async () => {
  writeFileSync(
    path('study.yaml'),
    `name: Metric
data: { train: data.csv }
metric: accuracy
classifiers: [{ model: svm, classWeights: balanced }, { model: logistic, metric: microF1 }]`,
  );
  const { classifiers } = await readPlan(path('study.yaml'));
  expect(classifiers.map(({ options }) => options.metric)).toEqual(['accuracy', 'microF1']);
});

test('a search spends its budget on distinct draws, and a larger budget begins with the same ones', async () => {
  const drawn = async (search) => {
    writeFileSync(
      path('study.yaml'),
      `name: Search\ndata: { train: data.csv }\nclassifiers: [{ model: cnn, search: { ${search} } }]`,
    );
    return (await readPlan(path('study.yaml'))).classifiers.map(({ options }) => options);
  };
  const spaces = 'learningRate: { min: 1.0e-5, max: 0.1, log: true }, epochs: { min: 1, max: 3 }';
  const many = await drawn(`budget: 200, ${spaces}`);
  expect(new Set(many.map((options) => JSON.stringify(options))).size).toBe(200);
  expect(new Set(many.map(({ epochs }) => epochs))).toEqual(new Set([1, 2, 3]));
  const rates = many.map(({ learningRate }) => Math.log10(learningRate)).sort((a, b) => a - b);
  expect([rates[0], rates[100], rates[199]].map(Math.round)).toEqual([-5, -3, -1]);
  expect(await drawn(`budget: 5, ${spaces}`)).toEqual(many.slice(0, 5));
  expect(await drawn(`budget: 5, seed: 2, ${spaces}`)).not.toEqual(many.slice(0, 5));
  expect(await drawn('budget: 9, filters: [4, 8]')).toHaveLength(2);
});

test('the JSON Schema describes options, and holds none of the keys that serve flags', async () => {
  const schema = JSON.stringify(await studyJsonSchema());
  expect(schema).toContain('texts in one batch');
  expect(schema).not.toMatch(/"(usual|placeholder|repeatable|libraryOnly)":/);
});

test('a grid that is too large, and aliases that multiply, are refused', async () => {
  const many = JSON.stringify(Array.from({ length: 100 }, (_, index) => index + 2));
  writeFileSync(
    path('study.yaml'),
    STUDY.replace('fusion: [average, concat]', `{ dim: ${many}, filters: ${many}, epochs: ${many} }`),
  );
  await expect(planStudy(path('study.yaml'))).rejects.toThrow('2000 models at most');
  const levels = [...'abcdefgh'].map((name, at) => `${name}: &n${at + 1} [${Array(9).fill(`*n${at}`)}]`);
  writeFileSync(path('study.yaml'), ['z: &n0 [1]', ...levels].join('\n'));
  await expect(planStudy(path('study.yaml'))).rejects.toThrow('alias');
});

test('every bundled study is valid, and CovTiNet’s has the paper’s 18 embedding models, 12 fusions and 40 classifiers', async () => {
  for (const name of readdirSync(inStudies('')).filter((file) => file.endsWith('.yaml')))
    expect((await planStudy(inStudies(name))).classifiers.length).toBeGreaterThan(
      name === 'bert-bilstm-hour.yaml' ? 1 : 3,
    );
  const { embeddings, fusions, classifiers } = await planStudy(inStudies('covtinet.yaml'));
  expect([embeddings.length, fusions.length, classifiers.length]).toEqual([18, 12, 40]);
});

test('studies/study.schema.json is current; "npm run schema" writes it', async () => {
  expect(JSON.parse(readFileSync(inStudies('study.schema.json'), 'utf8'))).toEqual(
    JSON.parse(JSON.stringify(await studyJsonSchema())),
  );
});

test('a step’s identity follows its content, and not the order of keys or the place of files', () => {
  const step = { a: 1, data: [{ path: '/here', hash: 'x' }] };
  expect(hashOf({ data: [{ hash: 'x', path: '/there' }], a: 1, b: undefined })).toBe(hashOf(step));
  expect(hashOf({ ...step, data: [{ path: '/here', hash: 'y' }] })).not.toBe(hashOf(step));
});
