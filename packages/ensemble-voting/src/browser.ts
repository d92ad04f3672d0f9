// What a bundler for browsers gets of this package: all but `ensemble` and `loadEnsemble`, which use files.
export { RULES, vote } from './rules.js';
