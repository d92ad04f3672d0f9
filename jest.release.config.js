import { globSync, readFileSync } from 'node:fs';
import extended from './jest.extended.config.js';

const calls = (file, name) => readFileSync(file, 'utf8').includes(`${name}(`);
const withSlowCases = globSync('{packages/*/src,apps/*/src,tools/checks}/**/*.extended.spec.[jt]s').filter(
  (file) => calls(file, 'forRelease'),
);
// Several data sets forbid copies, so the release workflow has none.
const leftOut = process.env.COVTINET_DATA ? [] : withSlowCases.filter((file) => calls(file, 'dataPath'));
for (const file of leftOut) console.warn(`Left out, as COVTINET_DATA is not set: ${file}`);

/** What `npm run release-checks` runs. */
export default {
  ...extended,
  testMatch: [
    '**/*.release.spec.[jt]s',
    ...withSlowCases.filter((file) => !leftOut.includes(file)).map((file) => `<rootDir>/${file}`),
  ],
  testTimeout: 1_800_000,
};
