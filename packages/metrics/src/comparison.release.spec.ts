import { expect, test } from '@jest/globals';
import * as metrics from '@covtinet/metrics';
import { calledDifferent, EQUAL_MODELS } from '../../../tools/jest/simulated-models.js';

test.each(Object.keys(EQUAL_MODELS))(
  'equal models are called different at most 6%% of the time: %s',
  (name) => {
    expect(calledDifferent(metrics, EQUAL_MODELS[name], 2000)).toBeLessThanOrEqual(0.06);
  },
);
