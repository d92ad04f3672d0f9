// A report before it has a form. Every string in it is plain text.
import type { TopLevelSpec } from 'vega-lite';

export interface Table {
  type: 'table';
  title: string;
  /** The first column names the row. */
  columns: string[];
  rows: (string | number)[][];
  /** Whether to shade each count by its share of the row. */
  shaded?: boolean;
}

export type Block =
  | Table
  | { type: 'text'; text: string }
  | { type: 'chart'; title: string; spec: TopLevelSpec }
  | { type: 'cloud'; title: string; words: [word: string, weight: number][] }
  /** A text whose pieces are shaded by their effect, from −1 to 1. */
  | { type: 'marked'; title: string; pieces: [piece: string, effect: number][] }
  | { type: 'side by side'; blocks: Block[] }
  | { type: 'folded'; title: string; blocks: Block[]; open?: boolean };

export interface Section {
  title: string;
  blocks: Block[];
}

export interface Report {
  title: string;
  lead: string[];
  sections: Section[];
}

export const text = (words: string): Block => ({ type: 'text', text: words });
export const table = (title: string, columns: string[], rows: Table['rows']): Table => ({
  type: 'table',
  title,
  columns,
  rows,
});
export const sideBySide = (blocks: Block[]): Block => ({ type: 'side by side', blocks });

/** A share in per cent, with no sign, so that a spreadsheet takes it as a number. */
export const percent = (share?: number | null): string =>
  share === null || share === undefined || Number.isNaN(share) ? '' : (100 * share).toFixed(1);

export const flatten = (blocks: Block[]): Block[] =>
  blocks.flatMap((block) => ('blocks' in block ? flatten(block.blocks) : block));
