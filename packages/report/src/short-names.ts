const segmenter = new Intl.Segmenter();
/** Whole letters, so that a cut never parts a vowel sign from its consonant. */
const lettersOf = (name: string): string[] => Array.from(segmenter.segment(name), ({ segment }) => segment);

function cut(letters: string[], most: number, from = 0): string {
  const rest = from > 0 ? ['…', ...letters.slice(from)] : letters;
  if (rest.length <= most) return rest.join('');
  const tail = Math.floor(most / 3);
  return [...rest.slice(0, most - tail - 1), '…', ...rest.slice(-tail)].join('');
}

/** Names of about `most` letters at most, which differ wherever the whole names do. */
export function shortNames(names: readonly string[], most: number): string[] {
  const letters = names.map(lettersOf);
  const short = letters.map((own) => cut(own, most));
  const alike = (): number[][] =>
    [...Map.groupBy(short.keys(), (at) => short[at]).values()].filter(({ length }) => length > 1);
  for (const group of alike()) {
    const differs = letters[group[0]].findIndex((letter, place) =>
      group.some((at) => letters[at][place] !== letter),
    );
    for (const at of group) short[at] = cut(letters[at], most, differs - Math.floor(most / 3));
  }
  return alike().length > 0 ? short.map((name, at) => `${at + 1}. ${name}`) : short;
}

/** Breaks a name into lines of up to `most` letters, at spaces where it can. */
export function wrapped(name: string, most: number): string[] {
  const letters = lettersOf(name);
  if (letters.length <= most) return [name];
  const end = letters.lastIndexOf(' ', most - 1) + 1 || most;
  return [letters.slice(0, end).join('').trimEnd(), ...wrapped(letters.slice(end).join(''), most)];
}
