import { InputError } from './errors.js';

export function requireTexts(texts: unknown): void {
  // Unlike `some`, `findIndex` visits the holes of a sparse array.
  if (!Array.isArray(texts) || texts.findIndex((text) => typeof text !== 'string') >= 0)
    throw new InputError('bad-data', 'The texts must be an array of strings.');
}
