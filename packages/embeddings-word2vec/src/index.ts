export { word2VecOptions, trainWord2Vec } from './train-word2vec.js';
export type { Word2VecOptions } from './train-word2vec.js';
