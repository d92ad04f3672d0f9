// Dense layers see one row a token. Attention sees groups of texts, each padded to its longest.
import {
  add,
  asRows,
  broadcast,
  concat,
  dimProduct,
  divide,
  gather,
  input,
  matmul,
  range,
  reshape,
  slice,
  subtract,
  sum,
} from '@covtinet/tensor/graph';
import type { Dim, Feeds, Tensor } from '@covtinet/tensor';
import { exportedGroup, groupByLength, lengthGroups, zeros, type Scope } from '@covtinet/training/scoring';

export interface TokenGroup {
  /** [texts, length]: 1 at tokens, 0 at padding. */
  mask: Tensor;
  /** [tokens, width] → [texts, length, width] */
  spread(x: Tensor): Tensor;
  /** [all texts, width] → [texts, 1, width] */
  select(x: Tensor): Tensor;
}

export interface TokenLayout {
  /** [tokens, width]: each token's row of the scope's table. */
  lookUp(scope: Scope, shape: readonly [number, number]): Tensor;
  /** [tokens] */
  positions: Tensor;
  groups: TokenGroup[];
  /** The inverses of the groups' `spread` and `select`. */
  collectTokens(parts: Tensor[]): Tensor;
  collectTexts(parts: Tensor[]): Tensor;
  /** [tokens, width] → [texts, width]: the first token of each text. */
  firsts(x: Tensor): Tensor;
}

/** [tokens, width] → [texts, width] */
export function meanOverTokens({ groups, collectTexts }: TokenLayout, x: Tensor): Tensor {
  return collectTexts(
    groups.map(({ mask, spread }) => {
      const present = reshape(mask, [mask.shape[0], 1, mask.shape[1]]);
      return divide(matmul(present, spread(x)), sum(present, [2]));
    }),
  );
}

/** [queries, length]: how far each of the first `queries` tokens lies after each token, plus `zero`. */
export function offsets(queries: Dim, length: Dim, zero: number): Tensor {
  return subtract(reshape(add(range(queries), zero), [queries, 1]), range(length));
}

/** Always this many, so that one compiled graph, with one copy of the weights, serves every batch. */
const GROUPS = 4;

/** No row is padding. Only the batch's own rows of the word table are read and trained, unless `wholeTable`. */
export function packedLayout({ wholeTable = false, groups = GROUPS } = {}): TokenLayout {
  const perToken = (name: string): Tensor => input(name, ['tokens'], 'int32');
  const perText = (name: string): Tensor => input(name, ['texts'], 'int32');
  const [tokenPlaces, textPlaces, firsts] = [
    perToken('tokenPlaces'),
    perText('textPlaces'),
    perText('firsts'),
  ];
  return {
    lookUp: (scope, shape) =>
      wholeTable
        ? gather(scope.weight('weight', shape, zeros), perToken('tokenIds'))
        : gather(
            scope.rows('weight', shape, zeros, input('tokenRows', ['distinct'], 'int32')),
            perToken('tokenUses'),
          ),
    positions: perToken('positions'),
    groups: lengthGroups(groups).map(({ ids, mask }, group) => {
      const members = input(`members${group}`, [mask.shape[0], 1], 'int32');
      return { mask, spread: (x) => gather(x, ids), select: (x) => gather(x, members) };
    }),
    collectTokens: (parts) => gather(concat(parts.map(asRows), 0), tokenPlaces),
    collectTexts: (parts) => gather(concat(parts.map(asRows), 0), textPlaces),
    firsts: (x) => gather(x, firsts),
  };
}

/** The inputs of `packedLayout`. Tokens and texts keep their order. */
export function packedFeeds(texts: readonly Int32Array[], firstPosition: number, groups = GROUPS): Feeds {
  const list = (values: ArrayLike<number>, shape = [values.length]): Feeds[string] => ({
    data: Int32Array.from(values),
    shape,
  });
  const ids = texts.flatMap((text) => [...text]);
  let next = 0;
  const rows = texts.map((text) => Array.from(text, () => next++));
  // A batch of few texts fills its spare groups with a token that nothing reads back.
  const spares = Array.from({ length: groups - texts.length }, () => [0]);
  const { feeds, order } = groupByLength([...rows, ...spares], groups);

  const [tokenPlaces, textPlaces] = [new Int32Array(ids.length), new Int32Array(texts.length)];
  let [tokenPlace, textPlace] = [0, 0];
  for (let group = 0; group < groups; group++) {
    const [count, length] = feeds[`ids${group}`].shape;
    const members = order.slice(textPlace, textPlace + count);
    for (const member of members) {
      rows[member]?.forEach((row, offset) => (tokenPlaces[row] = tokenPlace + offset));
      if (member < texts.length) textPlaces[member] = textPlace;
      tokenPlace += length;
      textPlace++;
    }
    feeds[`members${group}`] = list(
      members.map((member) => (member < texts.length ? member : 0)),
      [count, 1],
    );
  }
  const useOf = new Map([...new Set(ids)].map((id, use) => [id, use]));
  return {
    ...feeds,
    tokenIds: list(ids),
    tokenRows: list([...useOf.keys()]),
    tokenUses: list(ids.map((id) => useOf.get(id)!)),
    positions: list(rows.flatMap((text) => text.map((_, offset) => firstPosition + offset))),
    firsts: list(rows.map(([first]) => first)),
    tokenPlaces: list(tokenPlaces),
    textPlaces: list(textPlaces),
  };
}

/** The `input_ids` and `attention_mask` that other programs feed, padded on the right. */
export function paddedLayout(firstPosition: number): TokenLayout {
  const { ids, mask } = exportedGroup();
  const { shape } = ids;
  const flat = (x: Tensor): Tensor => reshape(x, [dimProduct(shape)]);
  const spread = (x: Tensor): Tensor => reshape(x, [...shape, x.shape[1]]);
  return {
    lookUp: (scope, table) => gather(scope.weight('weight', table, zeros), flat(ids)),
    positions: flat(broadcast(add(range(shape[1]), firstPosition), shape)),
    groups: [
      {
        mask,
        spread,
        select: (x) => reshape(x, [shape[0], 1, x.shape[1]]),
      },
    ],
    collectTokens: ([part]) => asRows(part),
    collectTexts: ([part]) => asRows(part),
    firsts: (x) => asRows(slice(spread(x), 1, 0, 1)),
  };
}
