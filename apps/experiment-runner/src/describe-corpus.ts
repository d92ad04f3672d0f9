import type { CorpusStatistics } from '@covtinet/corpus-builder';
import type { Agreement } from '@covtinet/metrics';
import { percent, table } from './terminal.js';

const MOST_DOMAINS = 10;

/** `nearDuplicate` is shown as "near duplicate". */
export function describeCounts(counts: object): string {
  const shown = (value: number | null): string =>
    value === null ? 'undefined' : String(Number(value.toFixed(4)));
  return table(
    Object.entries(counts).map(([name, value]) => [
      name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`),
      shown(value),
    ]),
  );
}

export function describeAgreement({
  kappa,
  agreement,
  items,
  disputed,
}: Agreement & { disputed: number }): string {
  const score = kappa === null ? 'is undefined, since every item has the same label' : kappa.toFixed(4);
  return `Kappa ${score}. Agreement ${percent(agreement)} on ${items} items, of which ${disputed} are in dispute.`;
}

export function describeStatistics({ all, perLabel }: CorpusStatistics): string {
  const columns = [...Object.values(perLabel), all];
  const counts = (['texts', 'sentences', 'words', 'distinctWords'] as const).map((name) => [
    name.replace('W', ' w'),
    ...columns.map((column) => column[name]),
  ]);
  const ranges = (['wordsPerText', 'wordsPerSentence'] as const).map((name) => [
    `words a ${name.slice('wordsPer'.length).toLowerCase()}`,
    ...columns.map(({ [name]: { least, mean, most } }) => `${mean.toFixed(1)} (${least} to ${most})`),
  ]);
  const domains = Object.keys(all.domains)
    .slice(0, MOST_DOMAINS)
    .map((domain) => [
      domain,
      ...columns.map((column) => (Object.hasOwn(column.domains, domain) ? column.domains[domain] : 0)),
    ]);
  return table([['', ...Object.keys(perLabel), 'all'], ...counts, ...ranges, ...domains]);
}
