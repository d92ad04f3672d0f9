export { ensemble, ensembleOf, loadEnsemble } from './ensemble.js';
export { RULES, vote } from './rules.js';
export type { EnsembleOptions } from './ensemble.js';
