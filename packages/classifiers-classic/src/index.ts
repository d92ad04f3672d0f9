export { loadClassic } from './stored-classic.js';
export { classicOptions, trainClassic } from './train-classic.js';
export type { TrainClassicOptions } from './train-classic.js';
