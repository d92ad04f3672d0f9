import { note, type RunControl } from '@covtinet/core';
import { parseFile, readJson, requireFile, type Source } from './source.js';
import { albertSpec, xlmRobertaSpec } from './sentence-piece.js';
import { sizeOfVocabulary, tokensOf, type TokenizerFiles, type TokenizerSpec } from '../tokenizer/spec.js';
import { bertweetSpec, byteLevelSpec, wordPieceSpec } from './vocabulary-files.js';

export interface TokenizerRules {
  /** For a model that was fine-tuned on the tokens that Python gives, even where those lose vowel signs. */
  asInPython?: boolean;
}

type Config = Record<string, unknown>;

/** By the file that tells them apart, in the order that they are tried. BERTweet's tokenizer.json is not its tokenizer. */
const READERS: Record<string, (bytes: Buffer, other: Buffer, config: Config) => TokenizerFiles> = {
  'bpe.codes': (codes, vocabulary) => ({
    spec: bertweetSpec(vocabulary, codes),
    bertweet: { 'vocab.txt': vocabulary.toString(), 'bpe.codes': codes.toString() },
  }),
  'tokenizer.json': (bytes) => ({
    spec: { ...JSON.parse(bytes.toString()), truncation: null, padding: null },
  }),
  'vocab.txt': (bytes) => ({ spec: wordPieceSpec(bytes) }),
  'vocab.json': (bytes, merges) => ({ spec: byteLevelSpec(JSON.parse(bytes.toString()), merges) }),
  'spiece.model': (bytes, _, config) => ({ spec: albertSpec(bytes, config) }),
  'sentencepiece.bpe.model': (bytes) => ({ spec: xlmRobertaSpec(bytes) }),
};
const PARTNERS: Record<string, string> = { 'bpe.codes': 'vocab.txt', 'vocab.json': 'merges.txt' };

/** The files that `readTokenizer` reads. */
export function tokenizerFileNames(source: Source): string[] {
  const file = requireFile(source, ...Object.keys(READERS));
  return [file, PARTNERS[file], 'tokenizer_config.json'].filter((name) => name && source.has(name));
}

/** Reads a checkpoint's tokenizer, in whichever form it has. */
export async function readTokenizer(
  source: Source,
  control: RunControl = {},
  { asInPython }: TokenizerRules = {},
): Promise<TokenizerFiles> {
  const [file] = tokenizerFileNames(source);
  const config = source.has('tokenizer_config.json') ? await readJson(source, 'tokenizer_config.json') : {};
  const other = PARTNERS[file] ? await parseFile(source, PARTNERS[file], (bytes) => bytes) : Buffer.of();
  return parseFile(source, file, (bytes) => {
    const files = READERS[file](bytes, other, config);
    // This throws unless the vocabulary has its usual form.
    sizeOfVocabulary(files.spec);
    applyConfig(files.spec, config);
    if (!asInPython && keepVowelSigns(files.spec))
      note(
        control,
        'Accent stripping is turned off, since it would drop vowel signs that this vocabulary has.',
      );
    return files;
  });
}

/** As in Python, tokenizer_config.json overrules tokenizer.json. */
function applyConfig(spec: TokenizerSpec, config: Config): void {
  const { normalizer, pre_tokenizer } = spec;
  // Python's class, like SentencePiece, makes no token of a space that ends the text.
  if (pre_tokenizer?.type === 'Metaspace' && String(config.tokenizer_class).startsWith('XLMRoberta'))
    spec.pre_tokenizer = { type: 'Sequence', pretokenizers: [{ type: 'WhitespaceSplit' }, pre_tokenizer] };
  if (normalizer?.type === 'BertNormalizer') {
    normalizer.lowercase = config.do_lower_case ?? normalizer.lowercase;
    normalizer.strip_accents = config.strip_accents ?? normalizer.strip_accents;
    normalizer.handle_chinese_chars = config.tokenize_chinese_chars ?? normalizer.handle_chinese_chars;
  }
  if (pre_tokenizer?.type === 'ByteLevel')
    pre_tokenizer.add_prefix_space = config.add_prefix_space ?? pre_tokenizer.add_prefix_space;
}

/**
 * Whether a vocabulary was learnt from text that kept its Indic signs, by the tokenizer that pretraining ran. Then
 * its pieces have such signs. WordPiece's trainer also lists each character alone, so a list that does not was
 * converted from another tool's, as bangla-bert-base's was, and shows nothing about pretraining.
 */
function showsVowelSigns(model: TokenizerSpec['model']): boolean {
  const tokens = new Set(tokensOf(model));
  const signs = new Set(
    tokens.values().flatMap((token) => token.match(/(?<=\p{L})(?=\p{Mn})[\u0900-\u0dff]/gu) ?? []),
  );
  return signs.size > 0 && (Array.isArray(model.vocab) || signs.isSubsetOf(tokens));
}

/** Turns accent stripping off where the vocabulary shows that pretraining had none, and says if it did. */
function keepVowelSigns({ normalizer, model }: TokenizerSpec): boolean {
  const steps = normalizer?.normalizers ?? [];
  const stripsAt = steps.findIndex(({ type }) => type === 'StripAccents');
  const stripsWithCase =
    normalizer?.type === 'BertNormalizer' && normalizer.lowercase && normalizer.strip_accents == null;
  if (stripsAt < 0 && !stripsWithCase) return false;
  if (!showsVowelSigns(model)) return false;
  if (stripsWithCase) normalizer.strip_accents = false;
  else normalizer!.normalizers = steps.filter(({ type }) => !['StripAccents', 'NFKD', 'NFD'].includes(type));
  return true;
}
