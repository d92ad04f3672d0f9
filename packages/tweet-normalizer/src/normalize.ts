import { decodeHTMLStrict } from 'entities/decode';
import { eng } from 'stopword';
import { nameEmoji } from './emoji.js';
import { LINK, MENTION, STRESSED, WORD } from './patterns.js';

export interface TweetOptions {
  /** What stands for a link. BERTweet was trained with `HTTPURL`. */
  link?: string;
}

/** MVEDL's preprocessing (its section 3.2): entities decoded, links and mentions masked, emoji named. */
export function normalizeTweet(text: string, { link = 'URL' }: TweetOptions = {}): string {
  const masked = decodeHTMLStrict(text)
    .replace(LINK, () => link)
    .replace(MENTION, '@USER');
  return nameEmoji(masked).replace(/\s+/g, ' ').trim();
}

/** These turn a sentiment round, so they are never dropped. */
const NEGATIONS = ['no', 'not', 'nor', 'never', 'neither', 'none', 'nothing', 'nobody', 'without'];
export const STOP_WORDS = new Set([...eng, 'rt'].filter((word) => !NEGATIONS.includes(word)));
/** What is left of a verb without its "n't", where that is not the verb. */
export const SHORTENED = new Map(Object.entries({ ca: 'can', wo: 'will', sha: 'shall', ai: 'is' }));
export const NEGATED =
  /\b(?:([a-z]+)n't|(can)not|(ca|wo|ai|do|does|did|is|are|was|were|has|have|had|[cw]ould|should)nt)\b/g;

/** The words of a tweet in lower case, without links and mentions, and with "n't" spelt out. */
export function plainWords(text: string): string[] {
  const plain = text
    .replace(LINK, ' ')
    .replace(MENTION, ' ')
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(STRESSED, '$1$1')
    .replace(NEGATED, (_, ...verbs: string[]) => {
      const verb = verbs.find(Boolean)!;
      return `${SHORTENED.get(verb) ?? verb} not`;
    });
  return plain.match(WORD) ?? [];
}

/**
 * BERT-BiLSTM's preprocessing: lower-case words alone, with no links, mentions, numbers, symbols or stop
 * words. Negations stay, and a letter that is repeated for stress is cut to two.
 */
export function strictTweetWords(text: string): string[] {
  return plainWords(decodeHTMLStrict(text)).filter((word) => !STOP_WORDS.has(word));
}
