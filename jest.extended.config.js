import preset from './jest.preset.js';

/** The tests that need more than Node, or take minutes. docs/development.md says what they need. */
export default {
  ...preset,
  roots: ['packages', 'apps', 'tools/checks'],
  testMatch: ['**/*.extended.spec.[jt]s'],
  testTimeout: 600_000,
  maxWorkers: 2,
};
