import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { runReference } from '../../../tools/jest/references.js';
import { calibrationCurve, mcnemar, precisionRecallCurve, rocCurve, scoreAgreement } from './index.js';

test("curves, McNemar's test and Cohen's kappa equal scikit-learn's and SciPy's", async () => {
  const row = fc.tuple(
    fc.boolean(),
    fc.nat(32).map((step) => step / 32),
    fc.boolean(),
  );
  const cases = (await fc.sample(fc.array(row, { maxLength: 60, size: 'max' }), 60)).map((rows) =>
    [0, 1, 2].map((column) => [[true, 0.5, false], [false, 1, false], ...rows].map((cells) => cells[column])),
  );
  const answers = runReference('curve_scores.py', [], cases);
  cases.forEach(([applies, scores, other], index) => {
    const [roc, recall, fit] = [
      rocCurve(applies, scores),
      precisionRecallCurve(applies, scores),
      calibrationCurve(applies, scores, 8),
    ];
    const columns = ({ points }, ...names) => names.flatMap((name) => points.map((point) => point[name]));
    expect([
      ...[...columns(roc, 'falsePositiveRate', 'truePositiveRate'), roc.area],
      ...[...columns(recall, 'precision', 'recall'), recall.averagePrecision],
      ...[...columns(fit, 'share', 'probability'), fit.brier],
      mcnemar(applies, other).pValue,
      scoreAgreement([applies.map(String), other.map(String)]).kappa,
    ]).toEqual(answers[index].map((value) => expect.closeTo(value, 10)));
  });
});
