export { EMBEDDING_METHODS } from './methods.js';
export type { EmbeddingMethod } from './methods.js';
export { VECTOR_TRAINERS } from './trainers.js';
