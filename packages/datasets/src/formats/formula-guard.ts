// A CSV cell that a spreadsheet would run as a formula is written behind an apostrophe. An invisible word joiner follows
// it, which tells it from an apostrophe of the text's own, also after a spreadsheet has saved the file again.
export const GUARD = "'\u2060";

/** A signed number is harmless. */
const FORMULA = /^(?![+-]\d+(?:\.\d+)?$)(?:[\t\r]|\s*[=+\-@])/;

export const isGuarded = (cell: unknown): boolean => typeof cell === 'string' && cell.startsWith(GUARD);

export function guard(cell: unknown): unknown {
  return typeof cell === 'string' && (FORMULA.test(cell) || isGuarded(cell)) ? GUARD + cell : cell;
}

export const unguard = (cell: string): string => (isGuarded(cell) ? cell.slice(GUARD.length) : cell);
