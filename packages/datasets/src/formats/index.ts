import type { FormatEntry } from '@covtinet/text-files';
import type { Format } from './format.js';

/** Each loads on first use. */
const LOADERS: Record<FormatEntry['name'], () => Promise<Format>> = {
  delimited: () => import('./delimited.js'),
  json: () => import('./json.js'),
  xlsx: () => import('./xlsx.js'),
  parquet: () => import('./parquet.js'),
  fasttext: () => import('./fasttext.js'),
};

export const loadFormat = ({ name }: FormatEntry): Promise<Format> => LOADERS[name]();
