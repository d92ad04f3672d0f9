/**
 * Which rules make a word. A saved model must get the words that it was trained on, so a change of the rules is a new edition.
 * The second keeps masked words whole, and drops the joiners that only shape a conjunct in India's scripts.
 */
export type Edition = 1 | 2;

export const LATEST: Edition = 2;
