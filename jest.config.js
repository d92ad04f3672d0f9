import preset from './jest.preset.js';

export default {
  ...preset,
  roots: ['packages', 'apps'],
  testMatch: ['**/*.spec.ts'],
  testPathIgnorePatterns: ['\\.(extended|release)\\.spec\\.ts$'],
};
