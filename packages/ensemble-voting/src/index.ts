export { ensemble, ensembleOf, loadEnsemble } from './ensemble.js';
export { RULES } from './rules.js';
export type { EnsembleOptions } from './ensemble.js';
