import type { EngineSettings } from '@covtinet/core';
import { serveRequests, type Computed, type PoolData } from '@covtinet/core/node';
import { openBackend } from '@covtinet/tensor';
import {
  openSentenceModel,
  type EncodeSentences,
  type SentenceModel,
} from './sentence/open-sentence-model.js';

let opened: Promise<EncodeSentences> | undefined;

serveRequests(
  async (
    texts: string[],
    { model, engine, threads }: PoolData<{ model: SentenceModel; engine: EngineSettings }>,
  ): Promise<Computed> => {
    opened ??= openBackend({ ...engine, threads }).then((backend) => openSentenceModel(model, backend));
    return (await opened)(texts);
  },
);
