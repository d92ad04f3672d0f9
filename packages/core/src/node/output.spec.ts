import { expect, jest, test } from '@jest/globals';
import fs, { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../../tools/jest/scratch.js';

/** How many more renames fail, as they do on Windows while the target is open. */
let refusals = 0;
jest.unstable_mockModule('node:fs/promises', () => ({
  ...fs.promises,
  rename: (from, to) =>
    refusals-- > 0
      ? Promise.reject(Object.assign(new Error('not permitted'), { code: 'EPERM' }))
      : fs.promises.rename(from, to),
}));
jest.unstable_mockModule('node:timers/promises', () => ({ setTimeout: async () => undefined }));
const { writeAtomically } = await import('./output.js');

const path = scratchFolder();
function replace(times) {
  refusals = times;
  writeFileSync(path('out.csv'), 'old');
  return writeAtomically(path('out.csv'), (file) => fs.promises.writeFile(file, 'new'));
}

test('a file that is open for a moment is replaced', async () => {
  await replace(2);
  expect(readFileSync(path('out.csv'), 'utf8')).toBe('new');
});

test('one that stays open is named, and stays whole', async () => {
  await expect(replace(Infinity)).rejects.toThrow(/out\.csv: This is in use/);
  expect([readdirSync(path()), readFileSync(path('out.csv'), 'utf8')]).toEqual([['out.csv'], 'old']);
});
