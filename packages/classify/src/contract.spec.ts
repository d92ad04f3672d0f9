import { expect, test } from '@jest/globals';
import { Random } from '@covtinet/core';
import { writeFileSync } from 'node:fs';
import { holdToContract, LESSON, MARKERS, SHARED_CHANGES } from '../../../tools/jest/kind-contract.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { tinyCheckpoint } from '../../../tools/jest/tiny-checkpoint.js';
import { catalog } from './catalog.js';

const scratch = scratchFolder();
const words = [...new Set(LESSON.flatMap(({ text }) => text.split(' '))), ...MARKERS];
const { model: encoder } = await tinyCheckpoint(scratch('tiny'), { words });
const { model: otherEncoder } = await tinyCheckpoint(scratch('other'), { words, width: 16 });

function vectorFile(name) {
  const random = new Random(name);
  const row = () => Array.from({ length: 16 }, () => random.normal().toFixed(3)).join(' ');
  writeFileSync(scratch(name), words.map((word) => `${word} ${row()}\n`).join(''));
  return scratch(name);
}
const [vectors, otherVectors] = ['a.vec', 'b.vec'].map(vectorFile);
const corpus = { texts: LESSON.slice(0, 40).map(({ text }) => text) };

const READING = { ...SHARED_CHANGES, normalize: 'tweet-strict', stopWords: ['the', 'goal'] };
const CLASSIC = {
  ...READING,
  features: ['chars'],
  wordNgrams: 3,
  charNgrams: { from: { features: ['chars'] }, to: { charNgrams: [1, 1] } },
  weighting: { from: { weighting: 'counts' }, to: { weighting: 'tfidf' } },
  vectors,
  cost: 0.01,
  smoothing: 5,
  trees: 3,
  maxDepth: 1,
};
const FITTING = {
  epochs: 2,
  batchSize: 7,
  accumulation: 2,
  learningRate: 0.02,
  rowLearningRate: 0.1,
  schedule: 'constant',
  warmup: 0.7,
  weightDecay: 5,
  clipNorm: 1e-9,
  // A rate this high makes the validation score rise and fall.
  patience: {
    from: {
      epochs: 6,
      recurrentEpochs: undefined,
      validFraction: 0.45,
      learningRate: 2,
      patience: 6,
      warmup: 0.9,
    },
    to: { patience: 1 },
  },
  labelSmoothing: 0.5,
  maxLength: 4,
  dropout: 0.05,
};
const trained = { vectors: undefined, embeddings: ['word2vec'], dim: 4, embeddingEpochs: 1 };
const NETWORK = {
  ...READING,
  ...FITTING,
  input: { to: { input: 'words', vectors: undefined, embeddings: undefined } },
  vectors: otherVectors,
  corpus: { from: trained, to: { corpus } },
  embeddings: { from: trained, to: { embeddings: ['glove'] } },
  dim: { from: trained, to: { dim: 6 } },
  embeddingEpochs: { from: trained, to: { embeddingEpochs: 2 } },
  fusion: { from: { vectors: [vectors, otherVectors] }, to: { fusion: 'concat' } },
  positionEncoding: { from: { positionEncoding: false }, to: { positionEncoding: true } },
  attention: { from: { attention: false }, to: { attention: true } },
  wordDropout: 0.6,
  fineTune: false,
  kernels: [1],
  filters: 5,
  depth: 2,
  units: 5,
};
const TRANSFORMER = {
  ...SHARED_CHANGES,
  ...FITTING,
  normalize: 'tweet-strict',
  recipe: 'fast',
  freeze: 1,
  lora: 2,
  corpus,
  corpusEpochs: { from: { corpus }, to: { corpusEpochs: 2 } },
  encoder: otherEncoder,
  recurrent: 'lstm',
  recurrentEpochs: 2,
  units: 5,
  lexicon: false,
  fineTune: { to: { fineTune: false, epochs: undefined } },
};

const optionsOf = (model) => catalog.kinds.find(({ name }) => name === model).options.shape;
const classic = (model, more, least) => ({ options: { model, ...more }, changes: CLASSIC, least });
const network = (model, sizes) => ({
  options: { model, vectors, embeddings: [], epochs: 14, learningRate: 0.01, batchSize: 24, ...sizes },
  brief: { epochs: 1 },
  changes: NETWORK,
  // One function makes every word network, so they differ only in their architectures' sizes.
  only:
    model === 'covtinet'
      ? undefined
      : ['dropout', ...['kernels', 'filters', 'depth', 'units'].filter((size) => size in optionsOf(model))],
});
const tuned = { epochs: 12, learningRate: 0.005 };

const ROWS = [
  {
    options: { model: 'auto', encoder: 'none' },
    changes: {
      ...CLASSIC,
      ...NETWORK,
      encoder,
      tuningEpochs: { from: { encoder }, to: { tuningEpochs: 1 } },
      timeBudget: 1e-3,
    },
    // It hands every other option to its candidates unchanged.
    only: [
      ...Object.keys(SHARED_CHANGES),
      'normalize',
      'cost',
      'smoothing',
      'encoder',
      'tuningEpochs',
      'timeBudget',
    ],
  },
  {
    options: { model: 'encoder', encoder, tuningEpochs: 0 },
    changes: {
      ...READING,
      seed: { from: { tuningEpochs: 1 }, to: { seed: 2 } },
      encoder: otherEncoder,
      maxLength: 4,
      tuningEpochs: 1,
      timeBudget: { from: { tuningEpochs: undefined }, to: { timeBudget: 1e-3 } },
    },
  },
  ...['svm', 'logistic', 'naive-bayes'].map((model) => classic(model)),
  classic('tree', {}, 0.6),
  classic('forest', { trees: 30 }, 0.85),
  ...['covtinet', 'cnn', 'acnn'].map((model) => network(model, { filters: 24 })),
  ...['dcnn', 'vdcnn'].map((model) => network(model, { filters: 24, depth: 1 })),
  ...['lstm', 'bilstm', 'a-bilstm'].map((model) => network(model, { units: 16 })),
  { options: { model: encoder, ...tuned }, brief: { epochs: 1 }, changes: TRANSFORMER },
  {
    options: { model: 'bert-bilstm', encoder, normalize: 'none', units: 8, recurrentEpochs: 8, ...tuned },
    brief: { epochs: 1, recurrentEpochs: 1 },
    // Its first stage is the kind above.
    only: [
      'encoder',
      'recurrent',
      'recurrentEpochs',
      'units',
      'dropout',
      'lexicon',
      'fineTune',
      'learningRate',
      'corpus',
    ],
    changes: TRANSFORMER,
  },
  {
    options: { model: 'ensemble', members: ['logistic', 'naive-bayes'], rule: 'average' },
    changes: { ...SHARED_CHANGES, members: ['svm', 'tree'], rule: 'min', weights: [3, 1] },
  },
];

for (const row of ROWS) holdToContract(catalog, scratch, row);

test('every kind has a row', () => expect(ROWS).toHaveLength(catalog.kinds.length));
