import { servePredictions, type Served } from '@covtinet/core/node';
import type { PredictionOptions } from '@covtinet/tensor';
import { networkScorer } from '@covtinet/training';
import { readWords } from './read-words.js';
import { describedBy, storedNetwork } from './stored-network.js';

servePredictions<Served<PredictionOptions>>((served, threads) => {
  const { preprocessing, settings } = describedBy(served.model.manifest);
  return networkScorer(storedNetwork(served.model), served, threads, (texts) => {
    const { words, remarks } = readWords(texts, preprocessing, settings.maxLength);
    return { items: words, remarks };
  });
});
