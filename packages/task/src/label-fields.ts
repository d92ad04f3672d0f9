import { spellingKey } from './spelling-key.js';

/** `(a) first (b)` only starts and ends with a bracket. */
const LIST = /^\s*(?!\([^'"()]*\).)[[({](.*)[\])}]\s*$/s;
const LIST_ITEM = /"((?:[^"\\]|\\.)*)"|'([^']*)'|([^,\s][^,]*)/g;

function listItems(inside: string): string[] {
  return [...inside.matchAll(LIST_ITEM)].map(([, double, single, bare]) =>
    double === undefined ? (single ?? bare) : unescaped(double),
  );
}

function unescaped(text: string): string {
  return text.replace(/\\(?:u([\da-f]{4})|(.))/gi, (_, code: string, character: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : character,
  );
}

const piecesOf = (field: string, separator: RegExp | string): string[] =>
  field
    .split(separator)
    .map((part) => part.trim())
    .filter(Boolean);

/** doccano joins labels with `#`. One that ends a name (`C#`) or starts it (`#covid`) is not a join. */
export const hashPieces = (field: string): string[] =>
  piecesOf(field, field.startsWith('#') ? /(?<=[^\s#])#(?=\S)/ : /(?<=\S)#(?=[^\s#])/);

/**
 * Splits fields such as `a;b`, `a|b`, `a, b` and `["a", "b"]`. A comma may belong to a name, so it separates
 * only where no field has another separator. `#`, `/`, `+`, `&` and a space often do (`FOOD#PRICE`,
 * `science/technology`), so they separate only what also occurs as labels by themselves.
 */
export function splitLabelFields(fields: readonly string[]): string[][] {
  const plain = [...new Set(fields)].filter((field) => !LIST.test(field));
  const alone = new Set(plain.map(spellingKey));
  const isAlone = (part: string): boolean => alone.has(spellingKey(part));
  const joined = plain.map(hashPieces).filter(({ length }) => length > 1);
  const hasHashes = new Set(joined.flat().filter(isAlone)).size > 1;
  const hasSeparator = plain.some((field) => /[;|\n]/.test(field));
  const hasCommas = plain.some((field) => field.includes(','));
  const joinsLabels = (field: string, separator: RegExp): boolean =>
    piecesOf(field, separator).length > 1 && piecesOf(field, separator).every(isAlone);
  // "covid vaccine" may well be a label beside "covid" and "vaccine", so spaces need more evidence.
  const hasSpaces = plain.filter((field) => joinsLabels(field, / /)).length >= 3;

  function split(field: string): string[] {
    const list = LIST.exec(field);
    if (list)
      return listItems(list[1])
        .map((item) => item.trim())
        .filter(Boolean);
    if (hasSeparator) return piecesOf(field, /[;|\n]/);
    if (hasHashes) return hashPieces(field);
    if (hasCommas) return piecesOf(field, ',');
    if (hasSpaces && piecesOf(field, / /).some(isAlone)) return piecesOf(field, / /);
    return joinsLabels(field, /[/+&]/) ? piecesOf(field, /[/+&]/) : piecesOf(field, ',');
  }
  const known = new Map<string, string[]>();
  return fields.map((field) => [...known.getOrInsertComputed(field, split)]);
}
