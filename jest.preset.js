import { availableParallelism } from 'node:os';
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
  // Jest's default is a single worker on two cores. Many tests start threads of their own.
  maxWorkers: Math.max(2, Math.floor(availableParallelism() / 2)),
  testTimeout: 120_000,
};
