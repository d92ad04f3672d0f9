export type { Classifier } from '@covtinet/core';
export type { EnsembleOptions } from './ballot.js';
export { ensemble, loadEnsemble } from './ensemble.js';
export { RULES, vote } from './rules.js';
export type { Rule } from './rules.js';
