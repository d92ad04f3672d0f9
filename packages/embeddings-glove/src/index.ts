export { gloveOptions, trainGlove } from './train-glove.js';
export type { GloveOptions } from './train-glove.js';
