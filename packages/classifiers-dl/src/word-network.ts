import type { Random } from '@covtinet/core';
import { fuse, type Pca } from '@covtinet/positional-attention-fusion';
import { addProduct, input, widthOf, type Feeds, type Tensor } from '@covtinet/tensor/graph';
import {
  groupByLength,
  lengthGroups,
  projection,
  type LengthGroup,
  type Network,
  type Scope,
} from '@covtinet/training/scoring';
import type { Architecture } from './architectures/architecture.js';
import type { Corrections } from './corrections.js';
import type { Embedding } from './embedding.js';
import type { LearnedWords } from './learned-words.js';
import type { NetworkSettings } from './settings.js';

/** More groups waste less on padding and stay in the cache, but each adds its share of small operations. */
const GROUPS = 6;
/** A batch with fewer words a text is cheap enough that padding matters less than those operations. */
const SHORT_TEXT_GROUPS = 3;
const SHORT_TEXT_WORDS = 64;

export interface WordNetworkParts {
  architecture: Architecture;
  settings: NetworkSettings;
  classes: number;
  embeddings: Embedding[];
  corrections?: Corrections;
  /** In place of embeddings. */
  learned?: LearnedWords;
  pca?: Pca;
  /** The most length groups. */
  groups?: number;
}

/** For each embedding, [words, dim]: the vectors that `vectorFeeds` gives, with their corrections. */
export function wordVectors(root: Scope, { embeddings, corrections, learned }: WordNetworkParts): Tensor[] {
  if (learned) return [learned.graph(root)];
  const scope = root.child('correction');
  const correction = corrections?.graph(scope);
  return embeddings.map(({ dim }, index) => {
    const stored = input(`vectors${index}`, ['words', dim]);
    if (!correction) return stored;
    const widen = projection(scope.child(`widen.${index}`), widthOf(correction), dim);
    return addProduct(stored, correction, widen, { transposeB: true });
  });
}

export function vectorFeeds(
  { embeddings, corrections, learned }: WordNetworkParts,
  words: readonly string[],
): Feeds {
  const feeds = { ...corrections?.feeds(words), ...learned?.feeds(words) };
  embeddings.forEach((embedding, index) => {
    feeds[`vectors${index}`] = { data: embedding.rowsOf(words), shape: [words.length, embedding.dim] };
  });
  return feeds;
}

/** Vectors → fusion → architecture. The groups' ids are rows of `vectors`. */
export function logitsOf(
  scope: Scope,
  { architecture, settings, classes, pca }: WordNetworkParts,
  vectors: Tensor[],
  groups: LengthGroup[],
): Tensor {
  const fused = fuse(scope.child('fusion'), vectors, groups, { ...settings, pca });
  const fusedGroups = groups.map(({ mask }, group) => ({ features: fused[group], mask }));
  return architecture(scope.child('head'), fusedGroups, { ...settings, classes });
}

/** Each batch feeds the vectors of its distinct words once. */
export function wordNetwork(parts: WordNetworkParts): Network<string[]> {
  const { settings } = parts;
  return {
    logits: (scope, layout) => logitsOf(scope, parts, wordVectors(scope, parts), lengthGroups(layout)),

    collate(texts, random) {
      const { words, sequences } = numberWords(
        random ? texts.map((text) => dropWords(text, settings.wordDropout, random)) : texts,
      );
      const tokens = sequences.reduce((total, sequence) => total + sequence.length, 0);
      const wanted = Math.min(
        parts.groups ?? GROUPS,
        tokens < SHORT_TEXT_WORDS * texts.length ? SHORT_TEXT_GROUPS : GROUPS,
      );
      const layout = texts.length < wanted ? 1 : wanted;
      const { feeds, order } = groupByLength(sequences, layout);
      return { layout, order, feeds: { ...feeds, ...vectorFeeds(parts, words) } };
    },
  };
}

function dropWords(text: string[], rate: number, random: Random): string[] {
  const kept = text.filter(() => random.next() >= rate);
  return kept.length > 0 ? kept : text;
}

/** An empty text becomes the empty word, which is unknown to every embedding. */
function numberWords(texts: readonly string[][]): { words: string[]; sequences: number[][] } {
  const numbers = new Map<string, number>();
  const numberOf = (word: string): number => numbers.get(word) ?? numbers.set(word, numbers.size).size - 1;
  const sequences = texts.map((text) => (text.length > 0 ? text : ['']).map(numberOf));
  return { words: [...numbers.keys()], sequences };
}
