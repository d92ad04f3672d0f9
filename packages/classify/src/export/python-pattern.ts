// JavaScript's regular expressions for Python's `re`, which has no \p{…}, and whose \d, \s, \w and \b mean other things.
// Each such class is spelt out by asking this engine about every code point, so Python matches what Node does.

/** A class, an escape, or one character. */
const ATOM = /\[(?:\\.|[^\]\\])*\]|\\[pPu]\{[^}]*\}|\\.|./gsu;
const NEEDS_SPELLING = /\\[pPdDsSwW]|\\u\{|^\.$/;
const SAME_IN_PYTHON: Record<string, string> = { $: '\\Z', '\\b': '(?a:\\b)', '\\B': '(?a:\\B)' };
/** The code points, without the surrogates, which would pair up in a string. */
const SPANS = [
  [0, 0xd800],
  [0xe000, 0x110000],
];
const CHUNK = 0x800;

let everyCharacter: string[] | undefined;
const spelt = new Map<string, string>();

function charactersOf([first, end]: number[]): string {
  let text = '';
  for (let start = first; start < end; start += CHUNK) {
    const points = new Uint32Array(CHUNK);
    for (let at = 0; at < CHUNK; at++) points[at] = start + at;
    text += Reflect.apply(String.fromCodePoint, undefined, points);
  }
  return text;
}

const escaped = (point: number): string =>
  point > 0xffff ? `\\U${point.toString(16).padStart(8, '0')}` : `\\u${point.toString(16).padStart(4, '0')}`;

function spellOut(atom: string): string {
  everyCharacter ??= SPANS.map(charactersOf);
  const runs = everyCharacter.flatMap((text) => text.match(new RegExp(`${atom}+`, 'gu')) ?? []);
  const ranges = runs.map((run) => {
    const last = [...run.slice(-2)].at(-1)!;
    return `${escaped(run.codePointAt(0)!)}-${escaped(last.codePointAt(0)!)}`;
  });
  return `[${ranges.join('')}]`;
}

export function pythonPattern({ source, ignoreCase }: RegExp): string {
  const pattern = source.replace(ATOM, (atom) =>
    NEEDS_SPELLING.test(atom) ? spelt.getOrInsertComputed(atom, spellOut) : (SAME_IN_PYTHON[atom] ?? atom),
  );
  return ignoreCase ? `(?i)${pattern}` : pattern;
}

export const pythonReplacement = (replacement: string): string =>
  replacement.replaceAll('\\', '\\\\').replace(/\$(\d)/g, '\\g<$1>');
