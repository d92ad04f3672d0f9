import { expect, test } from '@jest/globals';
import { z } from 'zod';
import { parseOptions } from './options.js';
import { sizeOption } from './size-option.js';

const read = (memory) => parseOptions(z.object({ memory: sizeOption }), { memory }).memory;

test.each([
  ['4GB', 4_000_000_000],
  ['512MB', 512_000_000],
  ['1.5 gb', 1_500_000_000],
  ['.5TB', 500_000_000_000],
  ['64kB', 64_000],
  ['2GiB', 2_147_483_648],
])('reads %s as bytes', (size, bytes) => expect(read(size)).toBe(bytes));

test.each([4, '4', '4G', 'GB', '-1GB', '1,5GB', '4GB of it', ''])('refuses %j, and shows a size', (size) =>
  expect(() => read(size)).toThrow('`memory`: expected a size with its unit, such as 4GB or 512MB'),
);

test('refuses no bytes at all', () => expect(() => read('0GB')).toThrow('above zero'));
