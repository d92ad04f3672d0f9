import emojiData from 'unicode-emoji-json/data-by-emoji.json' with { type: 'json' };
import { EMOJI, EMOJI_VARIANT } from './patterns.js';

/** Skin tones and the variation selector do not change a name. */
export const plainEmoji = (emoji: string): string => emoji.replace(EMOJI_VARIANT, '');

export const emojiNames = (): Map<string, string> =>
  new Map(Object.entries(emojiData).map(([key, { slug }]) => [plainEmoji(key), slug]));

let names: Map<string, string> | undefined;

/** 😷 → ` :face_with_medical_mask: `. A sequence that Unicode does not name is named part by part. */
export function nameEmoji(text: string): string {
  return text.replace(EMOJI, (emoji) => {
    names ??= emojiNames();
    const plain = plainEmoji(emoji);
    const parts = names.has(plain) ? [plain] : plain.split('\u200D');
    return parts.map((part) => (names!.has(part) ? ` :${names!.get(part)}: ` : ` ${part} `)).join('');
  });
}
