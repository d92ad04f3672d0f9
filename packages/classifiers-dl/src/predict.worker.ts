import { servePredictions, type Served } from '@covtinet/core/node';
import { readWords } from '@covtinet/task/presets';
import type { PredictionOptions } from '@covtinet/tensor';
import { networkScorer } from '@covtinet/training';
import { termsOf } from './learned-words.js';
import { describedBy, storedNetwork } from './stored-network.js';

servePredictions<Served<PredictionOptions>>((served, threads) => {
  const { preprocessing, settings } = describedBy(served.model.manifest);
  return networkScorer(storedNetwork(served.model), served, threads, (texts) => {
    const { words, remarks } = readWords(texts, { ...preprocessing, maxLength: settings.maxLength });
    return { items: termsOf(words, preprocessing.input), remarks };
  });
});
