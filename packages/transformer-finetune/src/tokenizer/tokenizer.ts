import { InputError } from '@covtinet/core';
import { Tokenizer } from '@huggingface/tokenizers';
import { characterMap } from './character-map.js';
import { SPECIAL_TOKENS, type TokenizerSpec } from './spec.js';

/** Few tokens are longer. It decides only how much of a long text is tried first. */
const CHARACTERS_PER_TOKEN = 16;

export interface TextEncoder {
  /** The token ids, within their two separators. A longer text loses its end, but not the last separator. */
  encode(text: string, maxLength: number): { ids: Int32Array; wasCut: boolean };
  special: Partial<Record<keyof typeof SPECIAL_TOKENS, { id: number; content: string }>>;
}

interface Normalizer {
  charsmap?: string;
  normalizers?: Normalizer[];
  normalize(text: string): string;
}

/** The library approximates SentencePiece's character map with NFKC, which drops joiners that the map keeps. */
function useCharacterMaps(normalizer?: Normalizer | null): void {
  if (normalizer?.charsmap) normalizer.normalize = characterMap(normalizer.charsmap);
  normalizer?.normalizers?.forEach(useCharacterMaps);
}

/**
 * BERTweet merges first and looks up after, whereas the library drops an unlisted letter before it merges.
 * So each letter that can merge is listed, under the unknown token's id.
 */
function withMergingLetters(model: TokenizerSpec['model']): TokenizerSpec['model'] {
  if (model.end_of_word_suffix !== '</w>') return model;
  const vocab = model.vocab as Record<string, number>;
  const unknown = vocab[model.unk_token as string];
  const letters = (model.merges as string[][]).flat().filter((piece) => /^.(<\/w>)?$/su.test(piece));
  return { ...model, vocab: { ...Object.fromEntries(letters.map((letter) => [letter, unknown])), ...vocab } };
}

export function openTokenizer(spec: TokenizerSpec): TextEncoder {
  let tokenizer: Tokenizer;
  try {
    tokenizer = new Tokenizer({ ...spec, model: withMergingLetters(spec.model) }, {});
    useCharacterMaps(tokenizer.normalizer as Normalizer | null);
    if (tokenizer.encode('').ids.length !== 2)
      throw new RangeError('it does not put a text between two separators');
  } catch (cause) {
    throw new InputError(
      'bad-model',
      `The tokenizer is damaged or not supported (${(cause as Error).message}).`,
      { cause },
    );
  }
  const special = Object.entries(SPECIAL_TOKENS).map(([role, spellings]) => [
    role,
    spec.added_tokens.find(({ content }) => spellings.includes(content)),
  ]);
  return {
    special: Object.fromEntries(special),
    encode(text, maxLength) {
      // The start of a huge text is enough, once it has so many tokens that its ragged end is not among those kept.
      for (let characters = CHARACTERS_PER_TOKEN * maxLength; ; characters *= 4) {
        const { ids } = tokenizer.encode(text.slice(0, characters));
        if (characters < text.length && ids.length < 2 * maxLength + 100) continue;
        const wasCut = ids.length > maxLength;
        return { ids: Int32Array.from(wasCut ? [...ids.slice(0, maxLength - 1), ids.at(-1)!] : ids), wasCut };
      }
    },
  };
}
