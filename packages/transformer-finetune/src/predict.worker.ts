import { servePredictions, type Served } from '@covtinet/core/node';
import type { PredictionOptions } from '@covtinet/tensor';
import { networkScorer } from '@covtinet/training';
import { classifierNetwork } from './encoder/classifier.js';
import { asTokens, readTokens } from './read-tokens.js';
import { fromStored } from './stored-transformer.js';
import { openTokenizer } from './tokenizer/tokenizer.js';

servePredictions<Served<PredictionOptions>>((served, threads) => {
  const { config, reading, stage, tokenizer: files } = fromStored(served.model);
  const { labels, multiLabel } = served.model.manifest;
  const tokenizer = openTokenizer(files.spec);
  const network = classifierNetwork({
    config,
    stage,
    classes: labels.length,
    multiLabel: Boolean(multiLabel),
  });
  return networkScorer(network, served, threads, (texts) => {
    const { ids, remarks } = readTokens(texts, tokenizer, reading);
    return { items: asTokens(ids, texts, stage), remarks };
  });
});
