import { afterAll, expect, test } from '@jest/globals';
import { prepareTask, sharedOptions } from '@covtinet/classifiers-core';
import { Random } from '@covtinet/core';
import { openBackend } from '@covtinet/tensor';
import * as fc from 'fast-check';
import { Algebra, blockOf, rowOf, rowsAt, zeroMatrix } from './algebra.js';
import { ExactProblem } from './exact-head.js';
import { ngramKernel } from './kernels.js';
import { fitLandmarkHead } from './landmark-head.js';
import { withLabelNames } from './label-names.js';
import { lessonsOf } from './lessons.js';
import { planFor } from './plan.js';

const algebra = new Algebra(await openBackend({ threads: 1 }));
afterAll(() => algebra[Symbol.asyncDispose]());
const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);

/** A⁻¹·b by Gauss–Jordan elimination in double precision. */
function eliminate(matrix, b) {
  const rows = matrix.map((row, at) => [...row, b[at]]);
  rows.forEach((pivot, at) => {
    for (const row of rows.filter((other) => other !== pivot)) {
      const factor = row[at] / pivot[at];
      pivot.forEach((value, column) => (row[column] -= factor * value));
    }
  });
  return rows.map((row, at) => row.at(-1) / row[at]);
}

/** Points on a circle whose label is in their third, a tenth of them wrong, with one n-gram of their label and one of chance. */
function problemOf(count) {
  const random = new Random(count);
  const examples = Array.from({ length: count }, (_, row) => {
    const angle = 2 * Math.PI * random.next();
    const label = random.next() < 0.1 ? random.below(3) : Math.floor((3 * angle) / (2 * Math.PI));
    return { text: `text ${row} at ${angle}`, label: `${label}`, sampleWeight: 0.5 + random.next() };
  });
  const task = prepareTask({ examples }, sharedOptions.parse({}));
  const lessons = lessonsOf(task, 1);
  const angles = lessons.texts.map((text) => Number(text.split(' ').at(-1)));
  const vectors = {
    shape: [count, 2],
    data: Float32Array.from(angles.flatMap((angle) => [Math.cos(angle), Math.sin(angle)])),
  };
  const columns = Int32Array.from(
    lessons.targets.flatMap(([label]) => [
      random.next() < 0.6 ? label : random.below(3),
      3 + random.below(5),
    ]),
  );
  const starts = Int32Array.from({ length: count + 1 }, (_, row) => 2 * row);
  return {
    task,
    lessons,
    vectors,
    ngrams: { count, width: 8, starts, columns, values: new Float32Array(2 * count).fill(1) },
  };
}

/** A head's scores for a lesson, by the formula that a saved model uses. */
function scoresOf({ anchors, anchorWeights, ngramWeights, offsets }, { vectors, ngrams }, place) {
  const likeness = Array.from({ length: anchors.shape[0] }, (_, row) =>
    Math.exp(1.5 * (dot(rowOf(anchors, row), rowOf(vectors, place)) - 1)),
  );
  return [0, 1, 2].map(
    (label) =>
      (offsets?.[label] ?? 0) +
      dot(
        likeness,
        anchorWeights.data.filter((_, at) => at % 3 === label),
      ) +
      dot(
        [1, 1],
        [0, 1].map((at) => rowOf(ngramWeights, label)[ngrams.columns[2 * place + at]]),
      ),
  );
}

test('the inverse factor solves a system of any size', () =>
  fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 230 }), async (size) => {
      const random = new Random(size);
      const points = Array.from({ length: size }, () => [random.normal(), random.normal()]);
      const matrix = points.map((a, row) =>
        points.map((b, column) => Math.exp(-((a[0] - b[0]) ** 2) / 9) + (row === column ? 0.03 : 0)),
      );
      const b = points.map(([, y]) => y);
      const factor = await algebra.inverseFactor({
        shape: [size, size],
        data: Float32Array.from(matrix.flat()),
      });
      const { data } = await algebra.solve(factor, { shape: [size, 1], data: Float32Array.from(b) });
      const exact = eliminate(matrix, b);
      expect(Math.hypot(...exact.map((value, at) => value - data[at])) / Math.hypot(...exact)).toBeLessThan(
        1e-3,
      );
    }),
    { numRuns: 6 },
  ));

test('the exact head is kernel ridge regression, and its left-out scores are those of fitting again', async () => {
  const problem = problemOf(120);
  const { lessons, vectors, ngrams } = problem;
  const exact = await ExactProblem.of(algebra, lessons, vectors, ngramKernel(ngrams, 120));
  const head = await exact.fit({ share: 0.7, penalty: 0.1 }, ngrams);
  const shared = (a, b) =>
    [0, 1].filter((at) => ngrams.columns[2 * a + at] === ngrams.columns[2 * b + at]).length;
  const kernel = (a, b) =>
    0.7 * Math.exp(1.5 * (dot(rowOf(vectors, a), rowOf(vectors, b)) - 1)) + 0.15 * shared(a, b);
  function plainScore(places, asked, label) {
    const matrix = places.map((a) =>
      places.map((b) => kernel(a, b) + (a === b ? 0.1 / lessons.weights[a] : 0)),
    );
    const alpha = eliminate(
      matrix,
      places.map((place) => rowOf(lessons.wanted, place)[label]),
    );
    return expect.closeTo(
      dot(
        alpha,
        places.map((place) => kernel(place, asked)),
      ),
      3,
    );
  }
  const all = [...lessons.texts.keys()];
  expect(scoresOf(head, problem, 7)).toEqual([0, 1, 2].map((label) => plainScore(all, 7, label)));
  expect([...(await head.leftOut([7])).scores.data]).toEqual(
    [0, 1, 2].map((label) => plainScore(all.toSpliced(7, 1), 7, label)),
  );
});

test('the landmark head learns from every chunk, and scores a text that it did not read as a saved model would', async () => {
  const problem = problemOf(2600);
  const { lessons, vectors, ngrams } = problem;
  const pilot = await ExactProblem.of(algebra, lessons, blockOf(vectors, [0, 40]), ngramKernel(ngrams, 40));
  const job = {
    ...problem,
    algebra,
    pilot,
    blend: { share: 0.85, penalty: 0.03 },
    count: 2300,
    seed: 1,
    vectorsOf: async (places) => rowsAt(vectors, places),
  };
  const head = await fitLandmarkHead(job, {});
  const unread = [...lessons.texts.keys()].slice(2300);
  const { scores } = await head.leftOut(unread);
  expect(scoresOf(head, problem, 2300)).toEqual(
    [...rowOf(scores, 0)].map((score) => expect.closeTo(score, 2)),
  );
  const isRight = (place, row) =>
    rowOf(scores, row)[lessons.targets[place][0]] === Math.max(...rowOf(scores, row));
  // The noise allows 93%, and the n-grams alone 73%.
  expect(unread.filter(isRight).length / unread.length).toBeGreaterThan(0.86);
});

test('repeats are one lesson, with their total weight and mean target', () => {
  const examples = ['a', 'A!', 'a', 'b'].map((text, row) => ({
    text,
    label: row === 1 || row === 3 ? 'y' : 'x',
  }));
  const { weights, wanted, bias, placeOf } = lessonsOf(prepareTask({ examples }, sharedOptions.parse({})), 1);
  expect([weights[placeOf[1]], weights[placeOf[3]]]).toEqual([3, 1]);
  expect(rowOf(wanted, placeOf[0])[0] + bias[0]).toBeCloseTo(2 / 3);
  expect(wanted.shape).toEqual(zeroMatrix(2, 2).shape);
});

test.each([
  [
    ['CardDeclined', 'top_up', 'w2'],
    ['card declined', 'top up'],
  ],
  [['class1', 'class2'], []],
  [['0', 'spam'], []],
])('the labels %j add the texts %j', (labels, names) => {
  const task = prepareTask(
    { examples: labels.map((label) => ({ text: 'a text', label })) },
    sharedOptions.parse({}),
  );
  expect(withLabelNames(task).train.texts.slice(labels.length)).toEqual(names);
});

test('a plan keeps to its budget by reading fewer texts, and never by the clock', () => {
  const shape = { layers: 6, width: 384 };
  const job = { texts: 1e6, tokens: 20, words: 13, classes: 2, threads: 2, seconds: 600 };
  expect(planFor(shape, job).seconds).toBeLessThanOrEqual(600);
  expect(planFor(shape, job).encoded).toBeLessThan(planFor(shape, { ...job, seconds: 1200 }).encoded);
  expect(planFor(shape, { ...job, lacksVnni: true }).encoded).toBeLessThan(planFor(shape, job).encoded / 3);
  expect(planFor(shape, { ...job, texts: 200 })).toMatchObject({ encoded: 200, tuningEpochs: 4 });
  expect(planFor({ layers: 12, width: 768 }, { ...job, texts: 2000 })).toMatchObject({
    encoded: 2000,
    tuningEpochs: 0,
  });
});

test('with thousands of texts, the upper layers are tuned for as long as the budget allows', () => {
  const shape = { layers: 12, width: 768, canFreeze: true };
  const job = { texts: 5000, tokens: 30, words: 20, classes: 2, threads: 2, seconds: 600 };
  const plans = [150, 350, 600].map((seconds) => ({
    ...planFor(shape, { ...job, seconds }),
    budget: seconds,
  }));
  expect(plans.map(({ freeze }) => freeze)).toEqual([0, 9, 9]);
  expect(plans[2].tuningEpochs).toBeGreaterThan(plans[1].tuningEpochs);
  for (const { seconds, budget } of plans) expect(seconds).toBeLessThanOrEqual(budget);
  expect(planFor({ ...shape, canFreeze: false }, job).tuningEpochs).toBe(0);
  expect(planFor(shape, job, 0).tuningEpochs).toBe(0);
});
