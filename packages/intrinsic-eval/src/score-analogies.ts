import type { RunControl } from '@covtinet/core';
import { solveAnalogies } from '@covtinet/embeddings-core';
import type { AnalogyCategory } from './read-analogies.js';
import type { TestVocabulary } from './test-vocabulary.js';

export interface Accuracy {
  correct: number;
  /** Over the questions whose four words are known, as gensim reports it; null if there are none. */
  ofKnown: number | null;
  /** Over all questions: one with an unknown word counts as wrong. */
  ofAll: number;
}

export interface AnalogyScores {
  name: string;
  questions: number;
  /** The share of questions with an unknown word. */
  unknownShare: number;
  cosAdd: Accuracy;
  cosMul: Accuracy;
}

export interface AnalogyReport {
  total: AnalogyScores;
  categories: AnalogyScores[];
}

export async function scoreAnalogies(
  vocabulary: TestVocabulary,
  categories: readonly AnalogyCategory[],
  control: RunControl,
): Promise<AnalogyReport> {
  const asked = categories
    .flatMap(({ questions }, category) =>
      questions.map((words) => ({ category, positions: words.map((word) => vocabulary.indexOf(word)) })),
    )
    .filter(({ positions }) => !positions.includes(-1));
  const questions = asked.map(({ positions: [a, b, c] }) => [a, b, c] as const);
  const answers = await solveAnalogies(vocabulary.vectors, questions, vocabulary.representatives, control);

  const tallies = categories.map(({ questions }) => ({ all: questions.length, known: 0, add: 0, mul: 0 }));
  const total = { all: tallies.reduce((sum, { all }) => sum + all, 0), known: 0, add: 0, mul: 0 };
  asked.forEach(({ category, positions }, index) => {
    for (const tally of [tallies[category], total]) {
      tally.known++;
      tally.add += Number(answers[index].add === positions[3]);
      tally.mul += Number(answers[index].mul === positions[3]);
    }
  });
  const summarize = (name: string, { all, known, add, mul }: typeof total): AnalogyScores => {
    const accuracy = (correct: number): Accuracy => ({
      correct,
      ofKnown: known > 0 ? correct / known : null,
      ofAll: correct / all,
    });
    return {
      name,
      questions: all,
      unknownShare: 1 - known / all,
      cosAdd: accuracy(add),
      cosMul: accuracy(mul),
    };
  };
  return {
    total: summarize('total', total),
    categories: categories.map(({ name }, index) => summarize(name, tallies[index])),
  };
}
