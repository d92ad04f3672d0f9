import { piecesOf, type ExplainedRow, type LabelExplanation, type LabelWords } from '@covtinet/insight';
import { styleText } from 'node:util';
import { percent, plain } from './terminal.js';

/** A word is coloured, or also bold, from this share of the text's largest weight. */
const COLOURED = 0.15;
const BOLD = 0.5;
/** A smaller weight changes the odds by under 1%. */
const LEAST_WEIGHT = 0.01;
const LISTED = 5;

const listWords = (words: LabelWords['words']): string =>
  words.map(({ word, weight }) => `${plain(word)} ${weight > 0 ? '+' : ''}${weight.toFixed(2)}`).join(', ');

/** Blue and red, which colour-blind readers can tell apart. Away from a terminal `styleText` adds nothing. */
function paint(piece: string, share: number): string {
  if (Math.abs(share) < COLOURED) return piece;
  const colour = share > 0 ? 'blueBright' : 'redBright';
  return styleText(Math.abs(share) < BOLD ? colour : [colour, 'bold', 'underline'], piece);
}

function describeLabel(text: string, explanation: LabelExplanation, remark = ''): string {
  const words = explanation.words.filter(({ weight }) => Math.abs(weight) >= LEAST_WEIGHT);
  const largest = Math.max(LEAST_WEIGHT, words[0]?.weight ?? 0, -(words.at(-1)?.weight ?? 0));
  const sides = [
    { name: paint('for', COLOURED), own: words.filter(({ weight }) => weight > 0) },
    { name: paint('against', -COLOURED), own: words.filter(({ weight }) => weight < 0).reverse() },
  ].filter(({ own }) => own.length > 0);
  const painted = piecesOf(text, { words }).map(([piece, weight]) => paint(plain(piece), weight / largest));
  return [
    `${styleText('bold', plain(explanation.label))} ${percent(explanation.probability)}${remark}  ${painted.join('')}`,
    ...sides.map(({ name, own }) => `  ${name}: ${listWords(own.slice(0, LISTED))}`),
    ...(sides.length === 0 ? ['  no one word changes this answer'] : []),
  ].join('\n');
}

export function describeExplanation(row: ExplainedRow): string {
  const remark = row.labels?.includes(row.label) === false ? ' (does not apply)' : '';
  const others = (row.others ?? []).map((other) => describeLabel(row.text, other));
  return [describeLabel(row.text, row, remark), ...others].join('\n');
}

export const describeStrongest = ({ label, words }: LabelWords): string =>
  `${styleText('bold', plain(label))}: ${listWords(words) || 'no word stands out'}`;
