import { repair } from '@covtinet/bengali-normalizer';
import { labelKey } from '@covtinet/core';

const DIGIT = /\p{Nd}/u;

/** Unicode gives each script's digits in a run from 0 to 9, and some runs follow each other. */
function toAsciiDigit(digit: string): string {
  const code = digit.codePointAt(0)!;
  let start = code;
  while (DIGIT.test(String.fromCodePoint(start - 1))) start--;
  return String((code - start) % 10);
}

/**
 * What the spellings of one label share. It ignores case, spacing, the repairs that texts get, the script of digits, a
 * closing full stop, the `.0` that pandas adds to whole numbers in a column with a gap, and NumPy's `1.0e+00`.
 */
export function spellingKey(label: string): string {
  return labelKey(repair(label.normalize('NFKC')))
    .replace(/(?![0-9])\p{Nd}/gu, toAsciiDigit)
    .replace(/(?<=[\p{L}\p{M}])[.।]$/u, '')
    .replace(/^(-?\d+)[.,]0{1,2}$/, '$1')
    .replace(/^-?\d(\.\d+)?e[+-]\d\d$/, (number) => String(Number(number)));
}
