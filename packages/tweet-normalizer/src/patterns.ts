/** A link, without the punctuation that ends its sentence, or the mark that some data sets put in its place. */
export const LINK = /\b(?:https?:\/\/|www\.)\S*[^\s.,;:!?"')\]…]|\bHTTPURL\b/giu;
/** An address such as a@b.org is no mention. */
export const MENTION = /(?<![\p{L}\p{N}_])@\w+/gu;
export const HASHTAG = /(?<![\p{L}\p{N}_&])#([\p{L}\p{M}\p{N}_]+)/gu;
export const WORD = /\p{L}[\p{L}\p{M}]*(?:'\p{L}+)*/gu;
/** A flag, a keycap, or pictographs with their modifiers and joiners. */
export const EMOJI =
  /\p{RI}\p{RI}|[\d#*]\uFE0F?\u20E3|\p{ExtPict}[\p{EMod}\uFE0F\u{E0020}-\u{E007F}]*(?:\u200D\p{ExtPict}[\p{EMod}\uFE0F]*)*/gu;
export const EMOJI_VARIANT = /[\p{EMod}\uFE0F]/gu;
/** A letter three times or more. */
export const STRESSED = /(\p{L})\1{2,}/gu;
export const CAMEL_CASE = /(?<=\p{Ll})(?=\p{Lu})/gu;
/** Such as gr8. */
export const WITH_DIGIT = /\b[a-z]+\d\b/g;
