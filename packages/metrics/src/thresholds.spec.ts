import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { tuneThresholds } from './thresholds.js';

test('no other threshold gives a label a better F1', async () => {
  const cases = fc.array(fc.tuple(fc.integer({ min: 1, max: 20 }), fc.boolean()), {
    minLength: 1,
    maxLength: 60,
  });
  await fc.assert(
    fc.property(cases, (rows) => {
      const f1 = (threshold) => {
        const chosen = rows.filter(([score]) => score / 20 >= threshold);
        return (
          (2 * chosen.filter(([, applies]) => applies).length) /
          (chosen.length + rows.filter(([, applies]) => applies).length || 1)
        );
      };
      const [tuned] = tuneThresholds(
        rows.map(([score]) => [score / 20]),
        rows.map(([, applies]) => (applies ? [0] : [])),
      );
      for (let step = 0; step <= 20; step++) expect(f1(tuned)).toBeGreaterThanOrEqual(f1(step / 20));
    }),
  );
});
