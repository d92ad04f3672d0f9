// A text as an encoder's graph takes it: its ids, and perhaps what the frozen layers have made of them.
import type { Random } from '@covtinet/core';
import { input, type Feeds, type Tensor } from '@covtinet/tensor/graph';
import type { EncoderConfig } from './config.js';
import { packedFeeds } from './token-layout.js';

export interface Tokens {
  length: number;
  ids: Int32Array;
  /** What the frozen layers make of the ids, if that is known: [tokens, width]. */
  states?: Float32Array;
  /** For BERT-BiLSTM, the counts of `LEXICON_FEATURES`. */
  lexicon?: number[];
}

/** A short text has nothing to spare. */
const LEAST_KEPT = 8;

export const tokensOf = (ids: Int32Array): Tokens => ({ ids, length: ids.length });

/** The `states` that `tokenFeeds` gives. */
export const givenStates = ({ width }: EncoderConfig): Tensor => input('states', ['tokens', width]);

export function tokenFeeds(
  texts: readonly Tokens[],
  { width, firstPosition }: EncoderConfig,
  groups?: number,
): Feeds {
  const feeds = packedFeeds(
    texts.map(({ ids }) => ids),
    firstPosition,
    groups,
  );
  if (!texts[0].states) return feeds;
  const [tokens] = feeds.positions.shape;
  const data = new Float32Array(tokens * width);
  texts.forEach(({ states }, text) => data.set(states!, feeds.firsts.data[text] * width));
  return { ...feeds, states: { shape: [tokens, width], data } };
}

/**
 * A random `share` of a text's tokens, in order, and always the first. After the frozen layers each state knows its
 * context, so the layers above can learn from a part of them, in that part of the time.
 */
export function thinned(text: Tokens, share: number, random?: Random): Tokens {
  const { ids, states, length } = text;
  const count = Math.max(LEAST_KEPT, Math.ceil(share * length));
  if (!states || !random || count >= length) return text;
  const others = random.shuffle([...ids.keys()].slice(1)).slice(0, count - 1);
  const kept = [0, ...others.sort((a, b) => a - b)];
  const width = states.length / length;
  const rows = new Float32Array(count * width);
  kept.forEach((token, row) => rows.set(states.subarray(token * width, (token + 1) * width), row * width));
  return { ...text, length: count, ids: Int32Array.from(kept, (token) => ids[token]), states: rows };
}
