import { expect, jest, test } from '@jest/globals';
import { InputError } from '@covtinet/core';
import * as fc from 'fast-check';
import { writeFileSync } from 'node:fs';
import { legacyFile } from '../../../../tools/jest/pytorch-bytes.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { pytorchLayout } from './pytorch-file.js';

const path = scratchFolder();

function read(bytes) {
  writeFileSync(path('model.bin'), bytes);
  return pytorchLayout(path('model.bin'), () => true);
}

test('a tensor is read from its place in its storage', async () => {
  const [{ shape, start, length }] = await read(legacyFile());
  const { buffer } = Uint8Array.from(legacyFile().subarray(start, start + length));
  expect([shape, [...new Float32Array(buffer)]]).toEqual([
    [2, 3],
    [1, 2, 3, 4, 5, 6],
  ]);
});

test('a pickle that names anything but a tensor is refused', async () => {
  await expect(read(legacyFile('datetime\ndate'))).rejects.toThrow(
    /names "datetime.date", which is not part of a tensor/,
  );
});

test('a huge length is refused, and nothing is printed', async () => {
  const warn = jest.spyOn(console, 'warn');
  await expect(read(Buffer.from(`80048e${'ff'.repeat(8)}2e`, 'hex'))).rejects.toThrow(InputError);
  expect(warn).not.toHaveBeenCalled();
});

test('a file that is cut anywhere is refused', () =>
  fc.assert(
    fc.property(fc.nat(legacyFile().length - 1), (length) =>
      expect(read(legacyFile().subarray(0, length))).rejects.toThrow(InputError),
    ),
  ));

test('changed bytes give tensors or a clear error', () =>
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(legacyFile().length - 1), fc.nat(255)), { maxLength: 3 }),
      async (changes) => {
        const bytes = legacyFile();
        for (const [at, value] of changes) bytes[at] = value;
        const result = await read(bytes).catch((error) => error);
        expect(Array.isArray(result) || result instanceof InputError).toBe(true);
      },
    ),
    { numRuns: 500 },
  ));
