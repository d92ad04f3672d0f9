import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { asCsv, topicExamples } from './topics.js';

/** Topic examples of which every eleventh has a wrong label, so that models make errors. */
export const noisyExamples = (count, seed) =>
  topicExamples(count, seed).map((example, at, all) =>
    at % 11 === 10 ? { ...example, label: all[at - 1].label } : example,
  );

/** Writes `data.csv` and a study of it into a scratch folder, and gives the study's path. */
export function writeStudy(path, yaml, examples = noisyExamples(150)) {
  writeFileSync(path('data.csv'), asCsv(examples));
  writeFileSync(path('study.yaml'), yaml);
  return path('study.yaml');
}

/** A study's results without its measurements of time and memory. */
export const readResults = (out) =>
  JSON.parse(readFileSync(join(out, 'results.json'), 'utf8'), (key, value) =>
    ['seconds', 'megabytes'].includes(key) ? undefined : value,
  );

export const GRID_STUDY = `name: Topics
data: { train: data.csv }
embeddings:
  models:
    - { method: [glove, word2vec], dim: 8, minCount: 1 }
classifiers:
  - { model: cnn, vectors: best, filters: 8, epochs: 40, patience: 40 }
  - model: svm
    grid: { cost: [0.1, 1] }
ensembles:
  - { name: vote, members: [cnn, svm], rule: average }
explain: 1
`;
