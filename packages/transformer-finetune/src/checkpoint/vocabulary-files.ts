import { withSpecialTokens, type TokenizerSpec } from '../tokenizer/spec.js';

const linesOf = (bytes: Uint8Array): string[] =>
  new TextDecoder()
    .decode(bytes)
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
const numbered = (tokens: string[]): Record<string, number> =>
  Object.fromEntries(tokens.map((token, id) => [token, id]));
const pairsOf = (lines: string[]): string[][] => lines.map((line) => line.split(' ').slice(0, 2));

/** From BERT's vocab.txt. Unless the config says otherwise, text keeps its case if the vocabulary has capitals. */
export function wordPieceSpec(vocabulary: Uint8Array): TokenizerSpec {
  const tokens = linesOf(vocabulary);
  const isCased = tokens.some((token) => /^\p{Lu}\p{Ll}+$/u.test(token));
  return withSpecialTokens({
    normalizer: {
      type: 'BertNormalizer',
      clean_text: true,
      handle_chinese_chars: true,
      strip_accents: null,
      lowercase: !isCased,
    },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    decoder: { type: 'WordPiece', prefix: '##', cleanup: true },
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      max_input_chars_per_word: 100,
      vocab: numbered(tokens),
    },
  });
}

/** From RoBERTa's vocab.json and merges.txt. */
export function byteLevelSpec(vocab: Record<string, number>, merges: Uint8Array): TokenizerSpec {
  const byteLevel = { type: 'ByteLevel', add_prefix_space: false, trim_offsets: true, use_regex: true };
  return withSpecialTokens({
    normalizer: null,
    pre_tokenizer: byteLevel,
    decoder: byteLevel,
    model: {
      type: 'BPE',
      vocab,
      merges: pairsOf(linesOf(merges).filter((line) => !line.startsWith('#version'))),
    },
  });
}

/**
 * From BERTweet's vocab.txt and bpe.codes, whose lines end in counts. The vocabulary marks a piece inside a word
 * with `@@`, and the codes mark a word's last piece with `</w>`.
 */
export function bertweetSpec(vocabulary: Uint8Array, codes: Uint8Array): TokenizerSpec {
  const pieces = linesOf(vocabulary)
    .map((line) => line.trim().replace(/ \d+$/, ''))
    .map((piece) => (piece.endsWith('@@') ? piece.slice(0, -2) : `${piece}</w>`));
  return withSpecialTokens({
    normalizer: null,
    // Python's \S+\n?
    pre_tokenizer: {
      type: 'Split',
      pattern: { Regex: '[^\\p{Z}\\t-\\r\\x1c-\\x1f\\x85]+\\n?' },
      behavior: 'Removed',
      invert: true,
    },
    decoder: { type: 'BPEDecoder', suffix: '</w>' },
    model: {
      type: 'BPE',
      unk_token: '<unk>',
      end_of_word_suffix: '</w>',
      vocab: numbered(['<s>', '<pad>', '</s>', '<unk>', ...pieces, '<mask>']),
      merges: pairsOf(linesOf(codes)),
    },
  });
}
