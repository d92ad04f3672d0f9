import { expect, test } from '@jest/globals';
import { scoreClassification } from './classification.js';

const times = (count: number, label: string) => new Array<string>(count).fill(label);

test('gives the accuracy of the CovTiNet paper from its error counts', () => {
  const expected = [...times(4314, 'covid'), ...times(4527, 'other')];
  const predicted = [...times(4207, 'covid'), ...times(107 + 4335, 'other'), ...times(192, 'covid')];
  const scores = scoreClassification(expected, predicted);
  expect(scores.accuracy).toBeCloseTo(0.9662, 4);
  expect(scores.confusion).toEqual([
    [4207, 107],
    [192, 4335],
  ]);
});

test('scores a case worked on paper, with a label that is never predicted', () => {
  const scores = scoreClassification([...'aaabbc'], [...'aabbaa']);
  expect(scores.perLabel).toEqual({
    a: { precision: 1 / 2, recall: 2 / 3, f1: 4 / 7, support: 3 },
    b: { precision: 1 / 2, recall: 1 / 2, f1: 1 / 2, support: 2 },
    c: { precision: 0, recall: 0, f1: 0, support: 1 },
  });
  expect(scores.macroF1).toBeCloseTo(5 / 14, 12);
  expect(scores.weightedF1).toBeCloseTo(19 / 42, 12);
  expect(scores.microF1).toBe(1 / 2);
});

test("a model's label that never occurs is listed, but lowers no average", () => {
  const scores = scoreClassification([...'ab'], [...'ab'], [...'cba']);
  expect(scores).toMatchObject({ labels: ['c', 'b', 'a'], macroF1: 1, perLabel: { c: { support: 0 } } });
});

test('labels may have the names of object properties', () => {
  const labels = ['__proto__', 'constructor'];
  const { perLabel } = JSON.parse(JSON.stringify(scoreClassification(labels, labels)));
  expect(Object.keys(perLabel)).toEqual(labels);
});

test('refuses lists that cannot be scored', () => {
  expect(() => scoreClassification(['a'], [])).toThrow('1 labels but 0 predictions');
  expect(() => scoreClassification([], [])).toThrow('no examples');
  expect(() => scoreClassification(['a'], ['b'], ['a'])).toThrow('"b" is not one of: a');
});

test("gives the scores of MVEDL's RoBERTa row from its counts", () => {
  const runs = (...counts) => counts.flatMap(([label, count]) => Array(count).fill(label));
  const { accuracy, perLabel } = scoreClassification(
    runs(['informative', 944], ['other', 1056]),
    runs(['informative', 852], ['other', 92], ['informative', 102], ['other', 954]),
  );
  expect([accuracy, perLabel.other.f1, perLabel.informative.f1]).toEqual(
    [0.903, 0.9077, 0.8978].map((score) => expect.closeTo(score, 4)),
  );
});
