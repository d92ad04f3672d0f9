import type { Catalog } from '@covtinet/classifiers-core/node';
import { encoderKind } from './kind.js';

export const catalog: Catalog = {
  url: new URL('../dist/catalog.js', import.meta.url),
  kinds: [encoderKind],
  backends: () => import('@covtinet/tensor'),
};
