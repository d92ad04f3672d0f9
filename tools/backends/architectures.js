import { NETWORK_KINDS } from '@covtinet/classifiers-dl/kinds';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tinyCheckpoint } from '../jest/tiny-checkpoint.js';
import { topicExamples } from '../jest/topics.js';

/** Name → the options of a tiny model. The transformer families are one encoder, so BERT stands for them. */
export async function architectures(folder) {
  const fit = { epochs: 2, batchSize: 20 };
  const { model: encoder } = await tinyCheckpoint(join(folder, 'checkpoint'), { width: 16 });
  const corpus = join(folder, 'corpus.txt');
  writeFileSync(
    corpus,
    topicExamples(20, 3)
      .map(({ text }) => text)
      .join('\n'),
  );
  const small = { ...fit, dim: 16 };
  const sized = ({ name, options }) => [
    name,
    { ...small, model: name, ['units' in options.shape ? 'units' : 'filters']: 8 },
  ];
  return {
    ...Object.fromEntries(NETWORK_KINDS.map(sized)),
    'tfidf-bilstm': { ...small, model: 'a-bilstm', input: 'tfidf', units: 8 },
    bert: { ...fit, model: encoder, learningRate: 1e-3, batchSize: 10, accumulation: 2, corpus },
    'bert-lora': { ...fit, model: encoder, lora: 4, freeze: 1 },
    'bert-bilstm': { ...fit, model: 'bert-bilstm', encoder, units: 8, recurrentEpochs: 2, normalize: 'none' },
  };
}

export async function scoresOf(model) {
  const predictions = await model.predict(['', 'unheard', ...topicExamples(6, 4).map(({ text }) => text)]);
  return predictions.flatMap(({ scores }) => Object.values(scores));
}
