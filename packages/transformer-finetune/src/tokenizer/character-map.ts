import { rememberWords } from '@covtinet/core';

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const graphemes = new Intl.Segmenter('und', { granularity: 'grapheme' });
/** Hugging Face's Rust tokenizer looks up a grapheme shorter than this as a whole, and any other by character. */
const WHOLE_BYTES = 6;
const MAX_KNOWN_WORDS = 2 ** 17;

/**
 * SentencePiece's normaliser, from its precompiled form: the byte length of a double-array trie, the trie, and
 * the replacements that its leaves point to, each ended by a zero.
 */
export function characterMap(base64: string): (text: string) => string {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const trieEnd = 4 + new DataView(bytes.buffer).getUint32(0, true);
  const units = new Uint32Array(bytes.buffer.slice(4, trieEnd));
  const offsetOf = (unit: number): number => (unit >>> 10) << ((unit & 0x200) >>> 6);

  /** The replacement of the shortest start of `text` that has one. */
  const lookUp = (text: string): string | undefined => {
    let node = offsetOf(units[0]);
    for (const byte of encoder.encode(text)) {
      const unit = units[(node ^= byte)];
      if (byte === 0 || (unit & 0x800000ff) !== byte) return undefined;
      node ^= offsetOf(unit);
      if (!(unit & 0x100)) continue;
      const start = trieEnd + (units[node] & 0x7fffffff);
      return decoder.decode(bytes.subarray(start, bytes.indexOf(0, start)));
    }
    return undefined;
  };
  const replace = (grapheme: string): string =>
    (encoder.encode(grapheme).length < WHOLE_BYTES ? lookUp(grapheme) : undefined) ??
    Array.from(grapheme, (character) => lookUp(character) ?? character).join('');

  const mapWord = rememberWords(
    (word) => Array.from(graphemes.segment(word), ({ segment }) => replace(segment)).join(''),
    MAX_KNOWN_WORDS,
  );
  // Segmenting is slow, so it is done once for each word. A space starts a grapheme.
  return (text) => text.replace(/ [^ ]{0,1000}|[^ ]{1,1000}/gu, mapWord);
}
