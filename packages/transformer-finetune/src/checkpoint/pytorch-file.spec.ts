import { expect, test } from '@jest/globals';
import { InputError } from '@covtinet/core';
import fc from 'fast-check';
import { writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { readPytorchFile } from './pytorch-file.js';

const path = scratchFolder();
const text = (value) => `U${String.fromCharCode(value.length)}${value}`;

/** A legacy file of one [2, 3] tensor that starts at the second of its storage's seven numbers. */
function legacyFile(rebuild = 'torch._utils\n_rebuild_tensor_v2') {
  const storage = `(${text('storage')}ctorch\nFloatStorage\n${text('7')}${text('cpu')}K\x07NtQ`;
  const tensors = `ccollections\nOrderedDict\n)R${text('w')}c${rebuild}\n(${storage}K\x01K\x02K\x03\x86K\x03K\x01\x86\x89NtRs`;
  const pickles = ['\x8a\x0al\xfc\x9cF\xf9 j\xa8P\x19', 'M\xe9\x03', '}', tensors, `]${text('7')}a`].map(
    (body) => `\x80\x02${body}.`,
  );
  const numbers = [BigUint64Array.of(7n), Float32Array.of(0, 1, 2, 3, 4, 5, 6)].map(({ buffer }) =>
    Buffer.from(buffer),
  );
  return Buffer.concat([Buffer.from(pickles.join(''), 'latin1'), ...numbers]);
}

function read(bytes) {
  writeFileSync(path('model.bin'), bytes);
  return readPytorchFile(path('model.bin'), () => true);
}

test('a tensor is read from its place in its storage', async () => {
  const { shape, buffer } = (await read(legacyFile())).get('w');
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

test('a file that is cut anywhere is refused', () =>
  fc.assert(
    fc.asyncProperty(fc.nat(legacyFile().length - 1), (length) =>
      expect(read(legacyFile().subarray(0, length))).rejects.toThrow(InputError),
    ),
  ));

test('changed bytes give tensors or a clear error', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.nat(legacyFile().length - 1), fc.nat(255)), { maxLength: 3 }),
      async (changes) => {
        const bytes = legacyFile();
        for (const [at, value] of changes) bytes[at] = value;
        const result = await read(bytes).catch((error) => error);
        expect(result instanceof Map || result instanceof InputError).toBe(true);
      },
    ),
    { numRuns: 500 },
  ));
