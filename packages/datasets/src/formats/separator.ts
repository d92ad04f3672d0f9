import { commonest } from '@covtinet/core';
import { namesColumn } from '@covtinet/text-files';
import { SEARCHED_ROWS } from '../header.js';
import type { ReadSettings } from '../options.js';
import { DelimitedParser, type Dialect } from './delimited-parser.js';
import { isBlank } from './format.js';

const SEPARATORS = ['\t', ',', ';', '|'];
const SAMPLE_ROWS = 100;

/** Above 1: a known header splits here. Otherwise, the share of rows that split into equally many cells. */
function fit(sample: string, dialect: Dialect, settings: ReadSettings): number {
  const parsed = new DelimitedParser().parse(sample, dialect).slice(0, SAMPLE_ROWS);
  const rows = parsed.filter((row) => !isBlank(row)).map(({ cells }) => cells);
  const width = commonest(rows.map((cells) => cells.length)) ?? 1;
  const even = width > 1 ? rows.filter((cells) => cells.length === width).length / rows.length : 0;
  const headed = rows.slice(0, SEARCHED_ROWS).some((cells, index) => {
    if (cells.length === 1 || cells.some((cell) => cell.length > 60 || /[\t,;]/.test(cell))) return false;
    const names = cells.filter((cell) => namesColumn(cell, settings)).length;
    // One name could be a word between two commas of a sentence.
    const placed = index === 0 || (cells.length === width && even >= 0.5);
    return names > 1 || (names === 1 && placed && !cells.some((cell) => cell.startsWith(' ')));
  });
  return even + (headed ? 1.01 : 0);
}

/**
 * The separator of a table, or none if it has one column. Papa Parse's own guess goes by ten rows' mean width,
 * which a title above the header or commas in the texts mislead, so each candidate is parsed and scored.
 */
export function findSeparator(sample: string, usual: string, settings: ReadSettings): string | undefined {
  const scored = [...new Set([usual, ...SEPARATORS])]
    .filter((separator) => sample.includes(separator))
    .map((separator) => ({
      separator,
      score: Math.max(...[true, false].map((quoted) => fit(sample, { separator, quoted }, settings))),
    }))
    .filter(({ separator, score }) => score >= (separator === usual ? 0.5 : 0.8))
    .sort((a, b) => b.score - a.score);
  const [best] = scored;
  const firstLine = sample
    .trimStart()
    .split('\n', 1)[0]
    .trim()
    .replace(/^"(.*)"$/, '$1');
  return !best || (best.score <= 1 && namesColumn(firstLine, settings)) ? undefined : best.separator;
}
