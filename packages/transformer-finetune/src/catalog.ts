import type { Catalog } from '@covtinet/classifiers-core/node';
import { TRANSFORMER_KINDS } from './kinds.js';

export const catalog: Catalog = {
  url: new URL('../dist/catalog.js', import.meta.url),
  kinds: TRANSFORMER_KINDS,
  backends: () => import('@covtinet/tensor'),
};
