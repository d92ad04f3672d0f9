import { expect, test } from '@jest/globals';
import { hashText, Random } from '@covtinet/core';
import { PRESETS } from '@covtinet/task';
import { wordsOf } from '@covtinet/task/presets';
import * as fc from 'fast-check';
import { fitFeatures } from '../features/fit-features.js';
import { openFeatures } from '../features/open-features.js';
import { linearTable } from '../linear-table.js';
import { PieceMemory } from '../piece-memory.js';
import { storedFeatures } from '../settings.js';
import { summedScorer } from '../summed-scorer.js';
import { columnMoments, compactPlanes } from './compact-planes.js';
import { openPlanes, planeLabels } from './linear.js';

const settings = storedFeatures.parse({ features: ['words', 'chars'], wordNgrams: 2, weighting: 'scaled' });
const trained = ['rain and more rain', 'a late goal', 'টিকা এসেছে 😷', 'goal after goal in the rain'].map(
  (text) => wordsOf(text),
);
const { rows, parts } = await fitFeatures(trained, settings, {});

/** Planes whose weights are one number, as in naive Bayes, but for a `share` of them. */
function modelOf(classes, share) {
  const random = new Random(classes);
  const shape = { width: rows.width, classes, multiLabel: false };
  const size = [planeLabels(shape).length, rows.width + 1];
  const data = Float32Array.from({ length: size[0] * size[1] }, (_, at) => {
    const base = -5 - (Math.floor(at / size[1]) % 7);
    return random.next() < share ? base + random.normal() : base;
  });
  const planes = { shape: size, data };
  return { shape, planes, compact: compactPlanes(planes, columnMoments(rows)) };
}

// With 600 labels, some of a column's weights lie further apart than a byte can say.
const CASES = [
  [2, 1],
  [5, 1],
  [600, 0.004],
];

test.each(CASES)(
  'with %i labels, compact weights score as the floats do, in far less room',
  (classes, share) => {
    const { shape, planes, compact } = modelOf(classes, share);
    const bytes = Object.values(compact).reduce((total, { data }) => total + data.byteLength, 0);
    expect(bytes).toBeLessThan(planes.data.byteLength * (classes > 100 ? 0.02 : 0.55));
    const exact = openPlanes({ planes }, shape);
    const rounded = openPlanes(compact, shape);
    for (const row of trained.keys()) {
      const wanted = exact(rows, row);
      // Rounding moves a weight by about 0.004, and so a score by that times the row's length.
      const length = Math.hypot(...rows.values.subarray(rows.starts[row], rows.starts[row + 1]));
      expect(
        Math.max(...rounded(rows, row).map((score, label) => Math.abs(score - wanted[label]))),
      ).toBeLessThan(4 * 0.004 * length);
    }
  },
);

test.each(CASES)(
  'with %i labels, summing by words and the exported table give the same scores',
  async (classes, share) => {
    const { shape, compact } = modelOf(classes, share);
    const texts = [
      'more  rain,and goals ',
      '',
      'ωω',
      `টিকার😷 - Late goal ${'late-goal!'.repeat(9)} late\ngoal`,
    ];
    const plain = (await openFeatures(parts, settings))(texts.map((text) => wordsOf(text)));
    const score = openPlanes(compact, shape);
    const wanted = texts.flatMap((_, row) => [...score(plain, row)]).map((value) => expect.closeTo(value, 3));
    const { scores, blank, remarks } = summedScorer({ ...parts, learner: compact }, settings, shape)(texts);
    expect([...scores]).toEqual(wanted);
    expect(blank).toEqual([1, 2]);
    expect(remarks).toEqual({});

    const { table, 'table.scales': scales, biases, bases } = linearTable(compact, shape);
    const codes = new Int8Array(table.data.buffer);
    const last = biases.data.length - 1;
    let total = biases.data[last];
    for (let at = plain.starts[3]; at < plain.starts[4]; at++) {
      const column = plain.columns[at];
      total +=
        plain.values[at] * (bases.data[last] + scales.data[column] * codes[column * (last + 1) + last]);
    }
    expect(total).toEqual(wanted.at(-1));
  },
);

test('weights that do not fit their features are refused', () => {
  const { shape, compact } = modelOf(600, 0.004);
  compact.starts.data[1] = 2 ** 30;
  expect(() => openPlanes(compact, shape)).toThrow(/do not fit/);
});

test.each(PRESETS)('the words of the %s preset never reach across a space', async (preset) => {
  const piece = fc.constantFrom(..." aΣ3.:'*@#ে্কর\u200D😷🇧東", 'can', "n't", '&amp;', 'www.a', ' ');
  const words = (text) => wordsOf(text, { preset });
  await fc.assert(
    fc.property(fc.string({ unit: piece }), (text) => {
      expect(text.split(' ').flatMap(words)).toEqual(words(text));
    }),
  );
});

test('a memory tells apart pieces of one hash, and starts again when it is full', () => {
  const filled = [];
  const memory = new PieceMemory(2 ** 20, (piece, record) => {
    filled.push(piece);
    memory.integers[record] = piece.charCodeAt(0);
  });
  const text = 'ababcdefga';
  const found = Array.from(text, (_, at) => memory.integers[memory.recordOf(text, at, at + 1, 7)]);
  expect(String.fromCharCode(...found)).toBe(text);
  expect(filled.join('')).toBe('abcdefga');
});

test('a memory keeps its pieces as it grows', () => {
  let fills = 0;
  const memory = new PieceMemory(1, (piece, record) => {
    fills++;
    memory.integers[record] = Number(piece);
  });
  const numbers = Array.from({ length: 6000 }, (_, at) => at % 3000);
  const recall = (piece) => memory.integers[memory.recordOf(piece, 0, piece.length, hashText(piece))];
  expect(numbers.map(String).map(recall)).toEqual(numbers);
  expect(fills).toBe(3000);
});
