// The leaderboard and the errors, from answers that are written here in place of trained models'.
import { expect, test } from '@jest/globals';
import { scoreClassification } from '@covtinet/metrics';
import { mkdirSync, writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { compareModels } from './compare-models.js';
import { studyErrors } from './study-errors.js';

const path = scratchFolder();

/** `chanceOf(seed, fold, row)` is the probability that the model gives to "rare". */
function contender(name, tests, seeds, chanceOf) {
  const runs = seeds.flatMap((seed) =>
    tests.map((examples, fold) => {
      const folder = path(`${name}-${seed}-${fold}`);
      const test = examples.map((_, row) => {
        const rare = chanceOf(seed, fold, row);
        return { label: rare > 0.5 ? 'rare' : 'common', scores: { rare, common: 1 - rare } };
      });
      mkdirSync(folder);
      writeFileSync(
        `${folder}/answers.json`,
        JSON.stringify({ labels: ['rare', 'common'], valid: [], test }),
      );
      const scores = scoreClassification(...[examples, test].map((some) => some.map(({ label }) => label)));
      return { seed, fold, source: { path: folder }, output: { test: scores } };
    }),
  );
  return { name, runs };
}

const fold = (name, texts, rare) =>
  Array.from({ length: texts }, (_, row) => ({
    text: `${name} ${row}`,
    label: row < rare ? 'rare' : 'common',
  }));

test('the interval, the spread and the corrected test are of the study’s metric, over every seed', async () => {
  const tests = [fold('text', 200, 15)];
  const finding = (name, counts) =>
    contender(name, tests, [0, 1, 2], (seed, _, row) => Number(row < counts[seed]));
  const ranked = [finding('eager', [28, 29, 27]), finding('blind', [0, 0, 0]), finding('like', [28, 29, 27])];
  const [winner, blind, like] = await compareModels(ranked, tests, 'macroF1');
  // Its accuracy is 93.5%, and the blind model's 92.5%.
  expect(winner.interval[0]).toBeLessThan(winner.test.macroF1);
  expect(winner.interval[1]).toBeLessThan(winner.test.accuracy);
  const [first, second, third] = winner.runs.map((run) => run.test.macroF1);
  expect(winner.spread).toBeCloseTo(
    Math.hypot(first - second, second - third, third - first) / Math.sqrt(6),
    10,
  );
  expect(blind.pValue).toBeLessThan(0.01);
  expect([blind.pValue, like.pValue]).toEqual([2 * blind.uncorrectedPValue, 1]);
});

test('the errors are of every fold, and a majority is as sure as its members are on average', async () => {
  const tests = [fold('first', 2, 0), fold('second', 2, 0)];
  const member = (name, chances) =>
    contender(name, tests, [1], (_, own, row) => (row === 0 ? chances[own] : 0));
  const members = [member('one', [0.6, 0.9]), member('other', [0.7, 0.8])];
  const vote = { ...member('vote', [1, 1]), rule: 'majority', members };
  const errors = await studyErrors({ plan: { study: { seeds: [1], explain: 0 } } }, [vote], tests);
  expect(errors).toMatchObject([
    { text: 'second 0', run: { fold: 1 }, answers: [{ confidence: expect.closeTo(0.85, 6) }] },
    { text: 'first 0', run: { fold: 0 }, answers: [{ confidence: expect.closeTo(0.65, 6) }] },
  ]);
});
