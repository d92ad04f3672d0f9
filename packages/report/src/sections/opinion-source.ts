// What an opinion analysis is of, and what it leaves out.
import { counted, listed } from '@covtinet/core';
import type { Opinion } from '@covtinet/opinion-analysis';
import { percent, sentences, sum } from '../document.js';

export type ModelFolders = Partial<Record<'model' | 'filter', string>>;
export type Cells = Opinion['cells'];

const NAMED_LABELS = 3;
const NAMED_FILES = 4;

export const textsIn = (cells: Cells): number => sum(cells.map(({ texts }) => texts));
export const shareOf = (cells: Cells, label: number): number =>
  sum(cells.map(({ counts }) => counts[label])) / textsIn(cells);

export const cellsOf = ({ cells }: Opinion, aspect: string | null, month?: string): Cells =>
  cells.filter((cell) => cell.aspect === aspect && (month === undefined || cell.month === month));

/** The labels' numbers, the commonest first. */
export function commonestLabels(opinion: Opinion): number[] {
  const all = cellsOf(opinion, null);
  const shares = opinion.labels.map((_, label) => shareOf(all, label));
  return [...shares.keys()].sort((a, b) => shares[b] - shares[a]);
}

export function overallOpinion(opinion: Opinion): string {
  const all = cellsOf(opinion, null);
  if (all.length === 0) return 'The filter kept no text.';
  const shares = commonestLabels(opinion)
    .slice(0, NAMED_LABELS)
    .map((label) => `${percent(shareOf(all, label))}% ${opinion.labels[label]}`);
  return `Of ${counted(textsIn(all), 'text')}, the commonest labels are ${new Intl.ListFormat('en-GB').format(shares)}.`;
}

export function describeOpinion(opinion: Opinion, folders: ModelFolders): string[] {
  const { source, groups, cells } = opinion;
  const [{ texts }, kept] = groups;
  const modelIn = (role: keyof ModelFolders): string =>
    [`the ${role}`, folders[role] && `in ${folders[role]}`, source?.[role] && `(${source[role]})`]
      .filter(Boolean)
      .join(' ');
  const all = cellsOf(opinion, null);
  const undated = textsIn(all.filter(({ month }) => month === null));
  const empty = source?.aspects.filter((aspect) => !cells.some((cell) => cell.aspect === aspect)) ?? [];
  return [
    sentences(
      source &&
        (texts < source.texts
          ? `This is an evenly spaced sample of ${texts.toLocaleString('en')} of the ${counted(source.texts, 'text')} in ${listed(source.files, NAMED_FILES)}.`
          : `These are the ${counted(texts, 'text')} of ${listed(source.files, NAMED_FILES)}.`),
      kept &&
        `Only the ${counted(kept.texts, 'text')} that ${modelIn('filter')} called ${kept.name} are counted.`,
      source &&
        `The labels are those of ${source.model ? modelIn('model') : `the ${source.lexicon ?? 'built-in'} lexicon`}.`,
      'A text may be about several aspects, or none.',
    ),
    sentences(
      undated > 0 &&
        undated < textsIn(all) &&
        `The months leave out ${counted(undated, 'text')} with no date.`,
      empty.length > 0 && `No text is about ${listed(empty)}.`,
      ...(source?.omissions ?? []),
    ),
  ].filter(Boolean);
}
