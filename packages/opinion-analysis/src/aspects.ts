import { tokenize } from '@covtinet/bengali-normalizer';

/** The eight aspects of the BERT-BiLSTM paper, with model-written keywords. */
export const COVID_ASPECTS: Record<string, string[]> = {
  'Covid-19': ['covid*', 'corona*', 'virus', 'pandemic', 'sars'],
  Lockdown: ['lockdown*', 'lock down', 'shutdown', 'curfew*', 'stay home', 'stay at home', 'work from home'],
  Vaccination: [
    'vaccin*',
    'vax*',
    'covaxin',
    'covishield',
    'cowin',
    'booster',
    'first dose',
    'second dose',
    'jab',
  ],
  Health: [
    'health*',
    'hospital*',
    'doctor*',
    'nurse*',
    'patient*',
    'symptom*',
    'icu',
    'oxygen',
    'ventilator*',
  ],
  Quarantine: ['quarantin*', 'isolat*'],
  Safety: [
    'safe*',
    'stay safe',
    'mask*',
    'ppe',
    'sanitiz*',
    'sanitis*',
    'social distancing',
    'wash your hands',
  ],
  Policy: [
    'policy',
    'policies',
    'government*',
    'govt',
    'governor*',
    'mandate*',
    'stimulus',
    'minister*',
    'law',
  ],
  Guideline: ['guideline*', 'guidance', 'protocol*', 'advisory', 'restriction*', 'rules'],
};

const withoutPossessives = (text: string): string =>
  text.replace(/(?<=[\p{L}\d])['’]s(?![\p{L}\p{M}])/giu, '');

/** A Bengali word's possessive endings, which depend on whether it ends in a vowel. */
function endingsOf(word: string): string[] {
  if (!/\p{Script=Bengali}$/u.test(word)) return [];
  return /(?:[অ-ঔ]|[\u09be-\u09cc])$/.test(word) ? ['র', 'য়ের', 'দের'] : ['ের', 'দের'];
}

/** A hashtag counts whole, and as the words that its capitals mark. */
function wordsOf(text: string): string[] {
  const split = text.replace(
    /#([\p{L}\p{M}\d_]+)/gu,
    (_, tag: string) => ` ${tag} . ${tag.replace(/(?<=\p{Ll})(?=\p{Lu})|_/gu, ' ')} `,
  );
  return tokenize(withoutPossessives(split));
}

/**
 * Makes a function from a text to its aspects. A keyword is a word or phrase in any letter case, which also matches
 * when run together, as in a hashtag, and as a possessive. A final `*` matches any ending.
 */
export function aspectFinder(aspects: Record<string, string[]>): (text: string) => string[] {
  const needles = Object.entries(aspects).map(([name, keywords]) => {
    const forms = keywords.flatMap((keyword) => {
      const stem = withoutPossessives(keyword.replace(/^#|\*$/g, '').trim());
      const end = keyword.endsWith('*') ? '' : ' ';
      return ['', ...endingsOf(stem)].flatMap((ending) => {
        const words = tokenize(stem + ending);
        return words.length === 0 ? [] : [` ${words.join(' ')}${end}`, ` ${words.join('')}${end}`];
      });
    });
    const escaped = forms.map((form) => RegExp.escape(form));
    return { name, pattern: new RegExp(escaped.join('|') || '(?!)') };
  });
  return (text) => {
    const line = ` ${wordsOf(text).join(' ')} `;
    return needles.filter(({ pattern }) => pattern.test(line)).map(({ name }) => name);
  };
}
