/** Two letters running of a script that puts no space between words, which only ICU's dictionaries can split. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]{2}/u;
const SAMPLED_TEXTS = 2000;
const SAMPLED_CHARACTERS = 500;
const OFTEN = 0.005;

/** Whether more than a stray few of these texts have Chinese, Japanese, Thai, Lao, Khmer or Burmese in them. */
export function isOftenUnspaced(texts: readonly string[]): boolean {
  const stride = Math.ceil(texts.length / SAMPLED_TEXTS);
  const sample = texts.filter((_, row) => row % stride === 0);
  const found = sample.filter((text) => UNSPACED.test(text.slice(0, SAMPLED_CHARACTERS)));
  return found.length > Math.max(1, OFTEN * sample.length);
}
