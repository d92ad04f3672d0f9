/** Unicode's names for the scripts in wide use. All others count as one. */
const NAMES = `Latin Bengali Devanagari Arabic Cyrillic Han Hiragana Katakana Hangul Greek Hebrew Thai Lao Khmer Myanmar
  Tamil Telugu Kannada Malayalam Gujarati Gurmukhi Oriya Sinhala Tibetan Thaana Armenian Georgian Ethiopic`;
const SCRIPTS = NAMES.split(/\s+/).map((name) => ({ name, pattern: new RegExp(`\\p{Script=${name}}`, 'u') }));
const SHARED = /[\p{Script=Common}\p{Script=Inherited}\p{Script=Unknown}]/u;

const known = new Map<string, string>();

/** Empty for what all scripts share: digits, punctuation, emoji and accents. */
export function scriptOf(character: string): string {
  let script = known.get(character);
  if (script === undefined) {
    script = SHARED.test(character)
      ? ''
      : (SCRIPTS.find(({ pattern }) => pattern.test(character))?.name ?? 'Other');
    known.set(character, script);
  }
  return script;
}

/** Links, addresses and user names are Latin in any language. */
export const withoutHandles = (text: string): string => text.replace(/(?:https?:\/\/|www\.|@)\S+/g, ' ');

/** Each script's share of the letters. Every text that has letters counts equally. */
export function scriptShares(texts: readonly string[]): Map<string, number> {
  const totals = new Map<string, number>();
  let written = 0;
  for (const text of texts) {
    const counts = new Map<string, number>();
    let letters = 0;
    for (const character of withoutHandles(text)) {
      const script = scriptOf(character);
      if (!script) continue;
      counts.set(script, (counts.get(script) ?? 0) + 1);
      letters++;
    }
    for (const [script, count] of counts) totals.set(script, (totals.get(script) ?? 0) + count / letters);
    if (letters > 0) written++;
  }
  return new Map([...totals].map(([script, total]) => [script, total / written]));
}
