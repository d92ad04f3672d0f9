/** FNV-1a over UTF-16 units, folded so that the low bits see them all. Saved models depend on it. */
export function hashWord(word: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash ^ (hash >>> 15);
}

/**
 * An open-addressing table of word positions plus one, at most half full. Unlike a `Map`, it can be saved,
 * and it holds over 2^24 words. Of equal words, the first is found.
 */
export function buildSlots(words: readonly string[]): Int32Array {
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * words.length + 1)));
  words.forEach((word, index) => {
    slots[slotOf(slots, words, word)] ||= index + 1;
  });
  return slots;
}

/** The word's position, or -1. */
export function findWord(slots: Int32Array, words: readonly string[], word: string): number {
  return slots[slotOf(slots, words, word)] - 1;
}

function slotOf(slots: Int32Array, words: readonly string[], word: string): number {
  const mask = slots.length - 1;
  let slot = hashWord(word) & mask;
  while (slots[slot] !== 0 && words[slots[slot] - 1] !== word) slot = (slot + 1) & mask;
  return slot;
}
