export { ensemble, ensembleOf, loadEnsemble } from './ensemble.js';
export type { EnsembleOptions } from './ensemble.js';
