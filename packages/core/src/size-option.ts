import { z } from 'zod';

const SIZE = /^(\d*\.?\d+) ?([KMGTkmgt])([Ii]?)[Bb]$/;
const PREFIXES = 'KMGT';
const error = 'expected a size with its unit, such as 4GB or 512MB';

function bytesOf(size: string): number {
  const [, amount, prefix, binary] = SIZE.exec(size)!;
  const power = PREFIXES.indexOf(prefix.toUpperCase()) + 1;
  return Math.round(Number(amount) * (binary ? 1024 : 1000) ** power);
}

/** A size such as `4GB` (10⁹ bytes each) or `512MiB` (2²⁰ each), read as bytes. A bare number is refused. */
export const sizeOption = z
  .string({ error })
  .regex(SIZE, { error })
  .transform(bytesOf)
  .pipe(z.number().positive({ error: 'expected a size above zero' }));
