import { constant, gather, input, multiply, subtract, type Feeds, type Tensor } from '@covtinet/tensor/graph';

/** Texts of like length, padded to the longest of them. */
export interface LengthGroup {
  /** [texts, length] */
  ids: Tensor;
  /** [texts, length]: 1 at words, 0 at padding. */
  mask: Tensor;
}

/** A length group with a vector for each word. */
export interface PaddedTexts {
  /** [texts, length, width] */
  features: Tensor;
  /** [texts, length]: 1 at words, 0 at padding. */
  mask: Tensor;
}

/** The inputs that `groupByLength` feeds. */
export function lengthGroups(count: number): LengthGroup[] {
  return Array.from({ length: count }, (_, group) => {
    const shape = [`texts${group}`, `length${group}`];
    return { ids: input(`ids${group}`, shape, 'int32'), mask: input(`mask${group}`, shape) };
  });
}

/** The `input_ids` and `attention_mask` of an exported model, which other programs pad on the right. */
export function exportedGroup(): LengthGroup {
  const [ids, mask] = ['input_ids', 'attention_mask'].map((name) =>
    input(name, ['batch_size', 'sequence_length'], 'int32'),
  );
  return { ids, mask: gather(constant(Float32Array.of(0, 1)), mask) };
}

/** 0 at words. At padding it is so low that a softmax or a max ignores the place. */
export function paddingBias(mask: Tensor): Tensor {
  return multiply(subtract(mask, 1), 1e9);
}

/**
 * Splits non-empty sequences of ids into `count` groups that need little padding. Row `i` of the groups,
 * taken in turn, is sequence `order[i]`.
 */
export function groupByLength(
  sequences: readonly ArrayLike<number>[],
  count: number,
): { feeds: Feeds; order: number[] } {
  const order = [...sequences.keys()].sort((a, b) => sequences[a].length - sequences[b].length);
  const cuts = cutPoints(
    order.map((index) => sequences[index].length),
    count,
  );
  const feeds: Feeds = {};
  for (let group = 0; group < count; group++) {
    const members = order.slice(cuts[group], cuts[group + 1]).map((index) => sequences[index]);
    const { length } = members.at(-1)!;
    const [ids, mask] = [new Int32Array(members.length * length), new Float32Array(members.length * length)];
    members.forEach((sequence, row) => {
      ids.set(sequence, row * length);
      mask.fill(1, row * length, row * length + sequence.length);
      // Padding repeats the text. One padding id would make a huge segment in the gradient of a gather.
      for (let at = row * length + sequence.length; at < (row + 1) * length; at++)
        ids[at] = ids[at - sequence.length];
    });
    feeds[`ids${group}`] = { data: ids, shape: [members.length, length] };
    feeds[`mask${group}`] = { data: mask, shape: [members.length, length] };
  }
  return { feeds, order };
}

/** Greedy: each cut is the one that saves the most padding, and among equals the most even one. */
function cutPoints(sortedLengths: number[], count: number): number[] {
  const cuts = [0, sortedLengths.length];
  while (cuts.length <= count) {
    let best = { gain: -1, group: 0, at: 0 };
    for (let group = 0; group + 1 < cuts.length; group++) {
      const [start, end] = [cuts[group], cuts[group + 1]];
      for (let at = start + 1; at < end; at++) {
        const saved = (at - start) * (sortedLengths[end - 1] - sortedLengths[at - 1]);
        const gain = saved + Math.min(at - start, end - at) / sortedLengths.length;
        if (gain > best.gain) best = { gain, group, at };
      }
    }
    cuts.splice(best.group + 1, 0, best.at);
  }
  return cuts;
}
