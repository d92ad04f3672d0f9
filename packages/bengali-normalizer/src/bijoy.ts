// Bijoy fonts draw Bengali shapes at Latin code points: v is া, w is ি, † and ‡ are ে, and K-Z and a-r are
// the consonants. So these pairs are common in Bijoy text, and rare in languages written in Latin letters.
const BIJOY_PAIR =
  /[†‡ˆ‰](?=[A-Za-z_`¯¶ÿ])|[bcfghjkmpqK-Z_`¨Ö]v|v(?=[bcfghjmpqwK-Z_`†‡])|w(?=[bcfgjkmpqK-Z_`])|[A-Za-z][©¨ª¦¡«]/g;
/** Links and handles are random letters, in any language. */
const NOT_PROSE = /[/@#=\\]/;
const SAMPLE_LENGTH = 600;

/**
 * Whether a text seems to be Bengali in the Bijoy (SutonnyMJ) font encoding, which is stored as Latin
 * letters: `Avgvi †mvbvi evsjv`. It reads only the text's start, and needs about three words.
 */
export function looksLikeBijoy(text: string): boolean {
  const sample = text.slice(0, SAMPLE_LENGTH);
  if (!/[v†‡]/.test(sample)) return false;
  const words = sample.split(/\s+/).filter((word) => /\p{L}/u.test(word) && !NOT_PROSE.test(word));
  const telling = words.filter((word) => word.search(BIJOY_PAIR) >= 0).length;
  return telling >= 2 && telling >= 0.5 * words.length;
}
