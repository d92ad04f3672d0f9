import { globSync, readFileSync } from 'node:fs';
import extended from './jest.extended.config.js';

const withSlowCases = globSync('{packages/*/src,apps/*/src,tools/checks}/**/*.extended.spec.[jt]s').filter(
  (file) => readFileSync(file, 'utf8').includes('forRelease('),
);

/** What `npm run release-checks` runs. None of it needs the data sets, which the release workflow lacks. */
export default {
  ...extended,
  testMatch: ['**/*.release.spec.[jt]s', ...withSlowCases.map((file) => `<rootDir>/${file}`)],
  testTimeout: 1_800_000,
};
