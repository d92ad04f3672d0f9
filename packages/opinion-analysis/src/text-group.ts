import { tokenize } from '@covtinet/bengali-normalizer';
import {
  countLexicon,
  LEXICON_FEATURES,
  strictTweetWords,
  type LexiconCounts,
} from '@covtinet/tweet-normalizer';
import type { Polarity } from './lexicon.js';

const CLASSES = ['positive', 'neutral', 'negative'] as const;
type PolarityClass = (typeof CLASSES)[number];
const TOP_WORDS = 40;
const SIGNS = LEXICON_FEATURES.map(
  (name) => Number(name.startsWith('positive')) - Number(name.startsWith('negative')),
);

/** What a lexicon says of some texts. */
export interface TextGroup {
  name: string;
  texts: number;
  polarity: Record<PolarityClass, { texts: number; topWords: [word: string, texts: number][] }>;
  /** BERT-BiLSTM's counts of sentiment words, emoticons, hashtags and slang. */
  lexiconCounts: Record<string, number>;
}

export interface Reading {
  polarity: PolarityClass;
  words: Set<string>;
  counts: LexiconCounts;
}

/** With no `lexicon`, a text has the polarity of most of its sentiment words, emoticons, hashtags and slang. */
export function readText(text: string, lexicon?: Polarity): Reading {
  const counts = countLexicon(text);
  const score =
    lexicon?.(text) ?? LEXICON_FEATURES.reduce((total, name, at) => total + SIGNS[at] * counts[name], 0);
  const words = /\p{Script=Bengali}/u.test(text)
    ? tokenize(text, { stopWords: true })
    : strictTweetWords(text);
  return { polarity: CLASSES[1 - Math.sign(score)], words: new Set(words), counts };
}

export class GroupTally {
  readonly #classes = new Map(CLASSES.map((name) => [name, { texts: 0, words: new Map<string, number>() }]));
  readonly #counts: Record<string, number> = {};

  constructor(private readonly name: string) {}

  add({ polarity, words, counts }: Reading): void {
    const own = this.#classes.get(polarity)!;
    own.texts++;
    for (const word of words) own.words.set(word, (own.words.get(word) ?? 0) + 1);
    for (const name of LEXICON_FEATURES) this.#counts[name] = (this.#counts[name] ?? 0) + counts[name];
  }

  finish(): TextGroup {
    const classes = [...this.#classes].map(
      ([name, { texts, words }]) =>
        [name, { texts, topWords: [...words].sort(([, a], [, b]) => b - a).slice(0, TOP_WORDS) }] as const,
    );
    return {
      name: this.name,
      texts: classes.reduce((total, [, { texts }]) => total + texts, 0),
      polarity: Object.fromEntries(classes) as TextGroup['polarity'],
      lexiconCounts: this.#counts,
    };
  }
}
