/** The parts of a tokenizer.json that are read or written here. */
export interface TokenizerSpec {
  version?: string;
  truncation?: null;
  padding?: null;
  added_tokens: { id: number; content: string; [flag: string]: unknown }[];
  normalizer: Step | null;
  pre_tokenizer: Step | null;
  post_processor: Step | null;
  decoder: Step | null;
  model: { vocab: Record<string, number> | [string, number][]; [setting: string]: unknown };
}

/** All that a model keeps of its tokenizer. */
export interface TokenizerFiles {
  spec: TokenizerSpec;
  /** BERTweet's own files, which Python needs since a tokenizer.json cannot hold its merges. */
  bertweet?: Record<'vocab.txt' | 'bpe.codes', string>;
}

export interface Step {
  type: string;
  normalizers?: Step[];
  [setting: string]: unknown;
}

export function tokensOf({ vocab }: TokenizerSpec['model']): string[] {
  return Array.isArray(vocab) ? vocab.map(([piece]) => piece) : Object.keys(vocab);
}

/** One more than the highest id. */
export function sizeOfVocabulary({ model: { vocab }, added_tokens }: TokenizerSpec): number {
  const listed = Array.isArray(vocab) ? [vocab.length - 1] : Object.values(vocab);
  return 1 + [...listed, ...added_tokens.map(({ id }) => id)].reduce((a, b) => Math.max(a, b), -1);
}

/** The usual spellings of each special token. */
export const SPECIAL_TOKENS = {
  cls_token: ['[CLS]', '<s>'],
  sep_token: ['[SEP]', '</s>'],
  pad_token: ['[PAD]', '<pad>'],
  unk_token: ['[UNK]', '<unk>'],
  mask_token: ['[MASK]', '<mask>'],
};

/** Completes a tokenizer from its steps and vocabulary: the special tokens, and the two that enclose a text. */
export function withSpecialTokens(
  parts: Pick<TokenizerSpec, 'normalizer' | 'pre_tokenizer' | 'decoder' | 'model'>,
): TokenizerSpec {
  const { vocab } = parts.model;
  const idOf = new Map(
    Array.isArray(vocab) ? vocab.map(([piece], id) => [piece, id]) : Object.entries(vocab),
  );
  const [first, last, ...others] = Object.values(SPECIAL_TOKENS).map((spellings) =>
    spellings.find((token) => idOf.has(token)),
  );
  if (!first || !last) throw new RangeError('The vocabulary has no separators.');
  return {
    version: '1.0',
    added_tokens: [first, last, ...others]
      .filter((token) => token !== undefined)
      .map((content) => ({
        id: idOf.get(content)!,
        content,
        ...{
          special: true,
          normalized: false,
          single_word: false,
          rstrip: false,
          lstrip: content === '<mask>',
        },
      })),
    post_processor: { type: 'BertProcessing', cls: [first, idOf.get(first)], sep: [last, idOf.get(last)] },
    ...parts,
  };
}
