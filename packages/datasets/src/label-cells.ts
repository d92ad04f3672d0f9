// What the cells of a label column say, in the shapes that annotation tools and data frames write.
import { isRecord } from './formats/json-document.js';
import { parseLiteral } from './literal.js';

export type Cell =
  /** A name, which may yet hold separators. */
  | { field: string }
  /** `flagged` labels are those of a 0/1 vector or mapping, in which none is an answer too. */
  | { names: string[]; flagged?: boolean }
  /** What the cell holds instead of labels. */
  | { instead: string };

const FASTTEXT_PREFIX = /(?<![^\s,;|])__label__/g;
const BITS = /^[01](?:[\s,;|]*[01])+$/;
const SCORES = 'scores or counts, where each label needs a 0 or a 1';
const SPANS = 'spans within the text, where the whole text needs a label';

const isFlag = (value: unknown): boolean => value === 0 || value === 1 || typeof value === 'boolean';
const isScalar = (value: unknown): boolean => typeof value !== 'object';
const isSpan = (value: unknown): boolean =>
  Array.isArray(value)
    ? typeof value[0] === 'number' && value.length === 3
    : isRecord(value) && 'start' in value;

function fromFlags(flags: [name: string, value: unknown][]): Cell {
  if (!flags.every(([, value]) => value === null || isFlag(value))) return { instead: SCORES };
  return { names: flags.filter(([, value]) => value).map(([name]) => name), flagged: flags.length > 0 };
}

function fromList(items: unknown[]): Cell {
  // Label Studio puts a list round the answer of a taxonomy.
  if (items.length === 1 && isRecord(items[0]) && 'taxonomy' in items[0]) return fromMapping(items[0]);
  if (items.some(isSpan)) return { instead: SPANS };
  const given = items.filter((item) => item !== null);
  if (!given.every(isScalar)) return { instead: 'a nested structure' };
  const numbers = given.filter((item) => typeof item === 'number');
  if (!numbers.every(Number.isInteger)) return { instead: SCORES };
  if (new Set(numbers).size < numbers.length || given.filter((item) => item === 'O').length > 1)
    return { instead: 'a list with repeats, as of tags for each word or votes of annotators' };
  return { names: given.map((item) => String(item).trim()).filter(Boolean) };
}

function fromMapping(mapping: Record<string, unknown>): Cell {
  const { cats, choices, taxonomy } = mapping;
  if (isRecord(cats)) return fromMapping(cats);
  if (Array.isArray(choices)) return fromList(choices);
  if (Array.isArray(taxonomy)) return fromList(taxonomy.map((path) => [path].flat().join(' > ')));
  if (Array.isArray(mapping.entities)) return { instead: SPANS };
  const entries = Object.entries(mapping);
  const areNumbers = entries.every(([, value]) => value === null || /number|boolean/.test(typeof value));
  return areNumbers ? fromFlags(entries) : { instead: 'a structure whose keys are not labels' };
}

/** Lists of one length that hold only 0 and 1. As lists of label numbers, they would all be the same. */
function areVectors(values: unknown[]): values is unknown[][] {
  const [first] = values;
  return (
    Array.isArray(first) &&
    first.length > 1 &&
    values.every((value) => Array.isArray(value) && value.length === first.length && value.every(isFlag))
  );
}

/** Reads the distinct filled cells of a column together, since a shape shows only in the whole. */
export function readLabelCells(
  cells: readonly string[],
  multiLabel: boolean,
): { cells: Cell[]; byPosition: boolean } {
  const literals = cells.map(parseLiteral);
  const bitsOf = (cell: string): number[] | undefined =>
    multiLabel && BITS.test(cell) ? cell.match(/[01]/g)!.map(Number) : undefined;
  const vectors = cells.map((cell, index) => literals[index] ?? bitsOf(cell));
  const filled = vectors.filter((_, index) => cells[index] !== '[]');
  if (areVectors(filled)) {
    return { cells: vectors.map((vector) => fromFlags(Object.entries(vector!))), byPosition: true };
  }
  // Label Studio writes a lone choice bare, and several as a mapping.
  const bareAreWhole = literals.some(isRecord);
  const areAllLists = cells.every((cell) => /^\[.*\]$/s.test(cell));
  const read = cells.map((cell, index): Cell => {
    const literal = literals[index];
    if (literal) return isRecord(literal) ? fromMapping(literal) : fromList(literal as unknown[]);
    if (/^[[{]\s*["'[{]|^\{.*:.*\}$/s.test(cell))
      return { instead: 'a list or mapping that is not well formed' };
    if (areAllLists) return fromList(cell.slice(1, -1).split(','));
    if (cell.startsWith('__label__') && /\s__label__/.test(cell))
      return fromList(cell.split(/[\s,;|]*__label__/));
    const field = cell.replace(FASTTEXT_PREFIX, '');
    return bareAreWhole ? { names: [field] } : { field };
  });
  return { cells: read, byPosition: false };
}
