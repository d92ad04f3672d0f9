import { readdirSync, readFileSync } from 'node:fs';
import { inRepository } from '../jest/sample.js';

/** Every published package's folder. The command line's is the last. */
export const FOLDERS = [
  ...readdirSync(inRepository('packages')).map((name) => `packages/${name}`),
  'apps/experiment-runner',
];

export const manifestOf = (folder) =>
  JSON.parse(readFileSync(inRepository(`${folder}/package.json`), 'utf8'));

export const isOurs = (name) => name.startsWith('@covtinet/');
