import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Specs import their own package from source, and other packages from their build. */
export default {
  testEnvironment: here('tools/jest/environment.js'),
  setupFiles: [here('tools/jest/seed-properties.js')],
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': ['$1.js', '$1.ts'] },
  transform: {
    '\\.ts$': [
      'ts-jest',
      {
        useESM: true,
        tsconfig: {
          target: 'esnext',
          module: 'esnext',
          moduleResolution: 'bundler',
          isolatedModules: true,
          esModuleInterop: true,
        },
      },
    ],
  },
  testTimeout: 120_000,
};
