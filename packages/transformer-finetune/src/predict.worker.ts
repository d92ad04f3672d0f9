import { servePredictions, type Served } from '@covtinet/core/node';
import type { PredictionOptions } from '@covtinet/tensor';
import { networkScorer } from '@covtinet/training';
import { asTokens, classifierNetwork } from './encoder/classifier.js';
import { readTokens } from './read-tokens.js';
import { fromStored } from './stored-transformer.js';
import { openTokenizer } from './tokenizer/tokenizer.js';

servePredictions<Served<PredictionOptions>>((served, threads) => {
  const {
    config,
    reading,
    tokenizer: { spec },
  } = fromStored(served.model);
  const tokenizer = openTokenizer(spec);
  return networkScorer(
    classifierNetwork({ config }, served.model.manifest.labels.length),
    served,
    threads,
    (texts) => {
      const { ids, remarks } = readTokens(texts, tokenizer, reading);
      return { items: ids.map(asTokens), remarks };
    },
  );
});
