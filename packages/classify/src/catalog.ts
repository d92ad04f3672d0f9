import { CLASSIC_KINDS } from '@covtinet/classifiers-classic/kinds';
import type { Catalog } from '@covtinet/classifiers-core/node';
import { NETWORK_KINDS } from '@covtinet/classifiers-dl/kinds';
import { encoderKind } from '@covtinet/classifiers-encoder/kind';
import { ensembleKind } from '@covtinet/ensemble-voting/kind';
import { TRANSFORMER_KINDS } from '@covtinet/transformer-finetune/kinds';
import { autoKind } from './auto/kind.js';

/** Every kind that `train` and `load` know. The first is the default. A kind's code loads when it is first used. */
export const KINDS = [
  autoKind,
  encoderKind,
  ...NETWORK_KINDS,
  ...CLASSIC_KINDS,
  ...TRANSFORMER_KINDS,
  ensembleKind,
] as const;

export const catalog: Catalog = {
  url: new URL('../dist/catalog.js', import.meta.url),
  kinds: KINDS,
  backends: () => import('@covtinet/tensor'),
};
