import type { Catalog } from '@covtinet/classifiers-core/node';
import { CLASSIC_KINDS } from './kinds.js';

export const catalog: Catalog = { url: new URL('../dist/catalog.js', import.meta.url), kinds: CLASSIC_KINDS };
