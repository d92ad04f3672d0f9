import type { Engine, Scorer } from '@covtinet/classifiers-core';
import type { StoredModel } from '@covtinet/core';
import type { Backend } from '@covtinet/tensor';
import { networkScorer } from '@covtinet/training/scoring';
import { classifierNetwork } from './encoder/classifier.js';
import { asTokens, readTokens } from './read-tokens.js';
import { fromStored } from './stored-transformer.js';
import { openTokenizer } from './tokenizer/tokenizer.js';

export function openTransformer(model: StoredModel, engine: Engine<Backend>): Promise<Scorer> {
  const { config, reading, stage, tokenizer: files } = fromStored(model);
  const { labels, multiLabel } = model.manifest;
  const tokenizer = openTokenizer(files.spec);
  const network = classifierNetwork({
    config,
    stage,
    classes: labels.length,
    multiLabel: Boolean(multiLabel),
  });
  const unknownId = tokenizer.special.unk_token?.id;
  return networkScorer(network, model, engine, (texts) => {
    const { ids, remarks } = readTokens(texts, tokenizer, reading);
    const items = asTokens(ids, texts, stage);
    const blank = [...items.keys()].filter(
      (text) =>
        ids[text].subarray(1, -1).every((id) => id === unknownId) && !items[text].lexicon?.some(Boolean),
    );
    return { items, remarks, blank };
  });
}
