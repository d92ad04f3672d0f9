// A report before it has a form. Every string in it is plain text.
import type { TopLevelSpec } from 'vega-lite';

/** The title also names the figure's file. `about` says what it is of, so that it can be read alone. */
export interface Caption {
  title: string;
  about?: string;
}

export interface Table extends Caption {
  type: 'table';
  /** The first column names the row. */
  columns: string[];
  rows: (string | number)[][];
  /** It is written as files, and left off the page. */
  fileOnly?: boolean;
}

export type Block =
  | Table
  | { type: 'text' | 'code'; text: string }
  | (Caption & { type: 'chart'; spec: TopLevelSpec })
  | (Caption & { type: 'cloud'; words: [word: string, weight: number][] })
  /** A text whose pieces are shaded by their effect, for or against. */
  | (Caption & { type: 'marked'; pieces: [piece: string, effect: number][] })
  | { type: 'side by side'; blocks: Block[] }
  | { type: 'folded'; title: string; blocks: Block[]; open?: boolean };

export interface Section {
  title: string;
  blocks: Block[];
}

export interface Report {
  title: string;
  /** The result, in a sentence or two. */
  result: string;
  lead: Block[];
  sections: Section[];
}

export const text = (words: string): Block => ({ type: 'text', text: words });
export const table = (caption: Caption, columns: string[], rows: Table['rows']): Table => ({
  type: 'table',
  ...caption,
  columns,
  rows,
});
export const sideBySide = (blocks: Block[]): Block => ({ type: 'side by side', blocks });
export const folded = (title: string, blocks: Block[]): Block[] =>
  blocks.length > 0 ? [{ type: 'folded', title, blocks }] : [];

/** Joins the sentences that apply. */
export const sentences = (...some: (string | false | undefined)[]): string => some.filter(Boolean).join(' ');

/** A share in per cent, with no sign, so that a spreadsheet takes it as a number. */
export const percent = (share?: number | null): string =>
  share === null || share === undefined || Number.isNaN(share) ? '' : (100 * share).toFixed(1);

export const range = (interval: [number, number]): string => interval.map(percent).join(' to ');

export const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

export const flatten = (blocks: Block[]): Block[] =>
  blocks.flatMap((block) => ('blocks' in block ? flatten(block.blocks) : block));
