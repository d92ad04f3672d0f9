export { fastTextOptions, trainFastText } from './train-fasttext.js';
export type { FastTextOptions } from './train-fasttext.js';
