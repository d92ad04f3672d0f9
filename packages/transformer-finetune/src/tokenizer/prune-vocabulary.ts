// WordPiece takes the longest piece that fits, and a unigram model the best path through a word. Neither choice
// changes when pieces that cannot occur in the word are taken away.
import { scriptOf, scriptShares } from './scripts.js';
import type { Step, TokenizerSpec } from './spec.js';

/** Below this share of the letters, a script is a stray quotation. */
const MIN_SHARE = 0.01;
/** Texts in other scripts borrow Latin words, and over half of a multilingual vocabulary is Latin. */
const MIN_LATIN_SHARE = 0.25;
/** Enough for the common English words. Vocabularies list their commonest pieces first. */
const COMMON_LATIN = 8000;
const MAX_KEPT_SHARE = 0.9;
/** Japanese needs all three, whichever a sample happens to show. */
const COMPANIONS: Record<string, string[]> = { Hiragana: ['Katakana', 'Han'], Katakana: ['Hiragana', 'Han'] };

export interface PrunedVocabulary {
  spec: TokenizerSpec;
  /** The old id of each new one, ascending. */
  rows: number[];
}

/**
 * Keeps the tokens of the scripts that `texts` are written in, those of no script, and the commonest Latin ones.
 * The texts' own words play no part, since the hub sees which rows are asked for. It gives nothing where little
 * would be saved, or for a vocabulary of merges, whose pieces are bytes and depend on each other.
 */
export function pruneVocabulary(spec: TokenizerSpec, texts: readonly string[]): PrunedVocabulary | undefined {
  const { vocab } = spec.model;
  if (spec.model.merges || spec.model.byte_fallback) return undefined;
  const scripts = keptScripts(texts);
  const isInScripts = (piece: string, others = ''): boolean => {
    for (const character of piece) {
      const script = scriptOf(character);
      if (script !== others && !scripts.has(script)) return false;
    }
    return true;
  };
  const pieces: string[] = Array.isArray(vocab) ? vocab.map(([piece]) => piece) : [];
  if (!Array.isArray(vocab)) for (const piece in vocab) pieces[vocab[piece]] = piece;

  const kept = new Set(spec.added_tokens.map(({ id }) => id));
  let latin = 0;
  pieces.forEach((piece, id) => {
    // With every Latin letter, any Latin word can still be spelt.
    const isLetter = /^(##|▁)?.$/u.test(piece);
    if (isInScripts(piece) || (isInScripts(piece, 'Latin') && (isLetter || latin++ < COMMON_LATIN)))
      kept.add(id);
  });
  if (Array.isArray(vocab)) {
    // An unknown character's score is set below the lowest.
    kept.add(vocab.reduce((lowest, [, score], id) => (score < vocab[lowest][1] ? id : lowest), 0));
    kept.add(Number(spec.model.unk_id ?? 0));
  } else if (typeof spec.model.unk_token === 'string') kept.add(vocab[spec.model.unk_token] ?? 0);

  if (kept.size > MAX_KEPT_SHARE * pieces.length) return undefined;
  const rows = [...kept].sort((a, b) => a - b);
  return { spec: renumber(spec, rows, pieces), rows };
}

function keptScripts(texts: readonly string[]): Set<string> {
  const used = [...scriptShares(texts)]
    .filter(([script, share]) => share >= (script === 'Latin' ? MIN_LATIN_SHARE : MIN_SHARE))
    .flatMap(([script]) => [script, ...(COMPANIONS[script] ?? [])]);
  return new Set(['', ...used]);
}

function renumber(spec: TokenizerSpec, rows: number[], pieces: string[]): TokenizerSpec {
  const { vocab } = spec.model;
  const newId = new Map(rows.map((old, id) => [old, id]));
  const listed = rows.filter((old) => pieces[old] !== undefined);
  const model = Array.isArray(vocab)
    ? { vocab: listed.map((old) => vocab[old]), unk_id: newId.get(Number(spec.model.unk_id)) }
    : { vocab: Object.fromEntries(listed.map((old) => [pieces[old], newId.get(old)!])) };
  // A post-processor holds ids as `ids` of a template's tokens, or as the pairs `cls` and `sep`.
  const post_processor: Step | null = JSON.parse(JSON.stringify(spec.post_processor), (key, value) => {
    if (key === 'ids') return value.map((old: number) => newId.get(old));
    return key === 'cls' || key === 'sep' ? [value[0], newId.get(value[1])] : value;
  });
  return {
    ...spec,
    added_tokens: spec.added_tokens.map((token) => ({ ...token, id: newId.get(token.id)! })),
    post_processor,
    model: { ...spec.model, ...model },
  };
}
