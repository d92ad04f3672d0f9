import { readBlocks, splitLines } from '@covtinet/text-files';
import type { Format, RawRow } from './format.js';

/** People put commas between labels, and between a label and its text. */
const LABEL = /(?:[,;]\s*(?=__label__))?__label__(\S+?)(?=[,;]?(?:\s|$|__label__))(?:\s*[,;])?\s*/g;

function toRow(content: string, line: number): RawRow {
  const labels = Array.from(content.matchAll(LABEL), ([, label]) => label);
  return {
    line,
    cells: [
      content.replace(LABEL, (found) => (/^[,;]/.test(found) ? ' ' : '')).trim(),
      labels.length > 1 ? JSON.stringify(labels) : (labels[0] ?? ''),
    ],
  };
}

/** fastText's lines, in which a word that starts with `__label__` is a label. */
export const read: Format['read'] = async ({ name, bytes }, settings) => {
  async function* rows(): AsyncGenerator<RawRow[]> {
    let line = 0;
    for await (const block of readBlocks(bytes, name, settings))
      yield splitLines(block)
        .map((content) => toRow(content, ++line))
        .filter(({ cells }) => cells.some(Boolean));
  }
  return { header: ['text', 'label'], rows: rows() };
};
