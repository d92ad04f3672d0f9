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

export interface Step {
  type: string;
  normalizers?: Step[];
  [setting: string]: unknown;
}

export function tokensOf({ vocab }: TokenizerSpec['model']): string[] {
  return Array.isArray(vocab) ? vocab.map(([piece]) => piece) : Object.keys(vocab);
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
