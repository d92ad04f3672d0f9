import { servePredictions, type StoredModel } from '@covtinet/core/node';
import { openBackend, type BackendOptions, type Weights } from '@covtinet/tensor';
import { networkRunner, probabilities } from '@covtinet/training';
import { readWords } from './read-words.js';
import { describedBy, storedNetwork } from './stored-network.js';

servePredictions<{ model: StoredModel; engine: BackendOptions }>(async ({ model, engine }, threads) => {
  const { preprocessing, settings } = describedBy(model.manifest);
  const backend = await openBackend({ ...engine, threads });
  const runner = networkRunner(storedNetwork(model), backend, (model.parts.network ?? {}) as Weights);
  return async (texts) => {
    const { words, remarks } = readWords(texts, preprocessing, settings.maxLength);
    return { probabilities: Float64Array.from((await runner.logits(words)).flatMap(probabilities)), remarks };
  };
});
