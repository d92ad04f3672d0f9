// The names alone, for schemas and flags, which must not load the trainers.
export const EMBEDDING_METHODS = ['glove', 'fasttext', 'word2vec'] as const;

export type EmbeddingMethod = (typeof EMBEDDING_METHODS)[number];
