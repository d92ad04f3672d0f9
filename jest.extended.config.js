import preset from './jest.preset.js';

/** The tests that need real data (COVTINET_DATA) or the Python references (COVTINET_PYTHON). */
export default {
  ...preset,
  roots: ['packages', 'apps'],
  testMatch: ['**/*.extended.spec.ts'],
  testTimeout: 600_000,
  maxWorkers: 2,
};
