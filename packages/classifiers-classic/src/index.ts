export { loadClassic } from './stored-classic.js';
export { trainClassic } from './train-classic.js';
export type { TrainClassicOptions } from './train-classic.js';
