import type { TokenizerSpec } from './spec.js';
import { openTokenizer } from './tokenizer.js';

const SAMPLED_TEXTS = 300;
const SAMPLED_TOKENS = 256;

/**
 * The tokenizer, with Unicode's NFC as its first step if that halves the unknown tokens of these texts. mBERT, for one,
 * has no token for the one-character য়, ড় and ঢ় that Bengali keyboards type. As a step of the tokenizer, it is exported too.
 */
export function withNfcIfNeeded(spec: TokenizerSpec, texts: readonly string[]): TokenizerSpec {
  const changed = texts
    .values()
    .filter((text) => text !== text.normalize('NFC'))
    .take(SAMPLED_TEXTS)
    .toArray();
  if (changed.length === 0) return spec;
  const tokenizer = openTokenizer(spec);
  const unknownId = tokenizer.special.unk_token?.id;
  const unknownIn = (sample: string[]): number =>
    sample.flatMap((text) => [...tokenizer.encode(text, SAMPLED_TOKENS).ids]).filter((id) => id === unknownId)
      .length;
  if (2 * unknownIn(changed.map((text) => text.normalize('NFC'))) >= unknownIn(changed)) return spec;
  const normalizers = [{ type: 'NFC' }, ...(spec.normalizer ? [spec.normalizer] : [])];
  return { ...spec, normalizer: { type: 'Sequence', normalizers } };
}
