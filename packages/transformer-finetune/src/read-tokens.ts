import { PRESETS } from '@covtinet/task';
import { cleanText } from '@covtinet/task/presets';
import { countLexicon, LEXICON_FEATURES } from '@covtinet/tweet-normalizer';
import { z } from 'zod';
import type { Tokens } from './encoder/tokens.js';
import type { RecurrentStage } from './options.js';
import type { TextEncoder } from './tokenizer/tokenizer.js';

/** How a model turns text into token ids. A saved model keeps these. */
export const readingSchema = z.object({
  normalize: z.enum(PRESETS),
  /** Under the `tweet` preset, what stands for a link. */
  link: z.string().optional(),
  /** Texts are cut at this many tokens, their two separators included. */
  maxLength: z.int().min(3),
});

export type Reading = z.output<typeof readingSchema>;

/** Tokenises texts, and says which of them lose something on the way. */
export function readTokens(
  texts: readonly string[],
  tokenizer: TextEncoder,
  { normalize: preset, link, maxLength }: Reading,
  signal?: AbortSignal,
): { ids: Int32Array[]; remarks: Record<string, number[]> } {
  const remarks: Record<string, number[]> = {};
  const unknownId = tokenizer.special.unk_token?.id;
  const ids = texts.map((text, index) => {
    if (index % 64 === 0) signal?.throwIfAborted();
    const remark = (about: string): number => (remarks[about] ??= []).push(index);
    const { ids, wasCut } = tokenizer.encode(cleanText(text, { preset, link }), maxLength);
    if (wasCut) remark(`were cut at ${maxLength} tokens.`);
    if (ids.length === 2 && text.trim() !== '') remark(`have no tokens under the "${preset}" preset.`);
    if (2 * ids.filter((id) => id === unknownId).length > ids.length - 2)
      remark("are mostly unknown to this model's vocabulary.");
    return ids;
  });
  return { ids, remarks };
}

/** The items of a network. Lexicon counts come from the texts as they were written. */
export function asTokens(ids: Int32Array[], texts: readonly string[], stage?: RecurrentStage): Tokens[] {
  const countsOf = (text: string): number[] => {
    const counts = countLexicon(text);
    return LEXICON_FEATURES.map((feature) => counts[feature]);
  };
  return ids.map((row, index) => ({
    ids: row,
    length: row.length,
    lexicon: stage?.lexicon ? countsOf(texts[index]) : undefined,
  }));
}
