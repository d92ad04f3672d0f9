import type { RunControl } from '@covtinet/core';
import { inSteps } from '../in-steps.js';
import type { WordVectors } from '../word-vectors.js';
import { BLOCK, CosineTable } from './cosine-table.js';

/** Word positions: a is to b as c is to the answer. */
export type AnalogyQuestion = readonly [a: number, b: number, c: number];

/** The best word by each method, as an entry of `candidates`; -1 if every candidate was excluded. */
export interface AnalogyAnswer {
  add: number;
  mul: number;
}

/** `Question` in assembly/vectors-products.ts: three rows, three identities, two answers and two scores. */
const FIELDS = 10;
const [ADD_ANSWER, MUL_ANSWER] = [6, 7];
/** Distinct question words in one pass over the candidates, which bounds the table of cosines. */
const WORDS_PER_PASS = 2048;
/** Multiplications between two chances for other tasks to run: about 20 ms. */
const WORK_PER_STEP = 2e8;

/**
 * Answers many analogies by 3CosAdd and 3CosMul at once. Both need only the cosines between candidates and
 * a, b and c, and test sets reuse a few hundred words, so each word's cosines are computed once.
 *
 * The first `candidates.length` words may answer. `candidates[i]` is the position of the word that word `i`
 * counts as, such as its lower-case form; no word that counts as a, b or c may answer.
 */
export async function solveAnalogies(
  vectors: WordVectors,
  questions: readonly AnalogyQuestion[],
  candidates: Int32Array,
  control: RunControl = {},
): Promise<AnalogyAnswer[]> {
  const answers: AnalogyAnswer[] = [];
  while (answers.length < questions.length) {
    const rowOf = new Map<number, number>();
    let end = answers.length;
    for (; end < questions.length && rowOf.size < WORDS_PER_PASS; end++) {
      for (const word of questions[end]) rowOf.getOrInsert(word, rowOf.size);
    }
    const pass = await solvePass(vectors, questions.slice(answers.length, end), rowOf, candidates, control);
    for (const answer of pass) answers.push(answer);
  }
  return answers;
}

async function solvePass(
  vectors: WordVectors,
  questions: readonly AnalogyQuestion[],
  rowOf: Map<number, number>,
  candidates: Int32Array,
  control: RunControl,
): Promise<AnalogyAnswer[]> {
  const queries = [...rowOf.keys()].map((word) => vectors.viewAt(word).slice());
  const table = new CosineTable(queries, 4 * (BLOCK + FIELDS * questions.length));
  const { kernel, buffer, at } = table.work;
  const ids = new Int32Array(buffer, at.spare, BLOCK);
  const fields = new Int32Array(buffer, at.spare + 4 * BLOCK, FIELDS * questions.length);
  new Float32Array(buffer, fields.byteOffset, fields.length).fill(-Infinity);
  questions.forEach((words, index) => {
    fields.set([...words.map((word) => rowOf.get(word)!), ...words, -1, -1], FIELDS * index);
  });

  const step = Math.ceil(WORK_PER_STEP / (BLOCK * (queries.length * vectors.dim + 8 * questions.length)));
  const total = Math.ceil(candidates.length / BLOCK);
  await inSteps({ stage: 'Solving analogies', unit: 'blocks', total, step }, control, (block) => {
    const offered = candidates.subarray(block * BLOCK, (block + 1) * BLOCK);
    ids.fill(-1).set(offered);
    table.compare(offered.length, (index) => vectors.viewAt(block * BLOCK + index));
    kernel.offer(fields.byteOffset, questions.length, at.cosines, BLOCK, at.spare);
  });
  return questions.map((_, index) => ({
    add: fields[FIELDS * index + ADD_ANSWER],
    mul: fields[FIELDS * index + MUL_ANSWER],
  }));
}
