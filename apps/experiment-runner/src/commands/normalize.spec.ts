import { expect, test } from '@jest/globals';
import { writeFileSync } from 'node:fs';
import { covtinet } from '../../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';

const scratch = scratchFolder();
const BIJOY = 'ভালো\nAvgvi †mvbvi evsjv\n';

test('stdin gives one line a line, empty ones included', () => {
  expect(covtinet(['normalize'], { input: 'টিকাCOVID-19😷।\r\n\nলে\u09BEক' })).toMatchObject({
    status: 0,
    stdout: 'টিকা covid 19 😷\n\nল\u09CBক\n',
    stderr: '',
  });
});

test('a table gives one line a row, and emptied texts are counted', () => {
  writeFileSync(scratch('a.csv'), 'id,text\n1,"আমি ১০\nটিকা চাই না"\n2,\n3,English\n');
  const { stdout, stderr } = covtinet(['normalize', scratch('a.csv'), '--preset', 'bclean', '--stop-words']);
  expect(stdout).toBe('টিকা চাই না\n\n\n');
  expect(stderr).toContain('No word is left of 1 text.');
});

test('Bijoy text is named, and bclean refuses to empty it', () => {
  const stderr = expect.stringMatching(/line 2 looks like Bijoy/);
  expect(covtinet(['normalize'], { input: BIJOY })).toMatchObject({ status: 0, stderr });
  expect(covtinet(['normalize', '--preset', 'bclean'], { input: BIJOY })).toMatchObject({
    status: 2,
    stderr,
  });
});

test('an unknown preset is bad usage', () => {
  expect(covtinet(['normalize', '--preset', 'clean'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('bclean'),
  });
});
