import type { Random } from '@covtinet/core';
import type { Problem } from './learner.js';
import { sortColumns, type SortedColumns } from './sorted-columns.js';

/** Sorting an entry costs about as much as passing over this many. */
const SORT_COST = 12;

export interface Split {
  column: number;
  /** A row goes right if its value is above this. */
  threshold: number;
}

/** The rows at a node of a tree. */
export interface TreeNode {
  members: Int32Array;
  /** The sum of their weights, and that for each label. */
  weight: number;
  counts: Float64Array;
}

/**
 * Finds the split that lowers the Gini impurity most, which is the one with the largest Σ count² / weight over
 * both sides. Only the non-zero entries of a column are visited: the zeros are the rest of the node.
 */
export class SplitFinder {
  readonly #sorted: SortedColumns;
  /** A row's weight while it is in the node that is being split, and 0 otherwise. */
  readonly #present: Int32Array;
  /** The places of the node's entries in the columns that are tried. */
  readonly #entries: Int32Array;
  /** For each column, the latest node that drew it. */
  readonly #drawn: Int32Array;
  /** Row `r` has the labels `#labels[#labelStarts[r]]` and on. */
  readonly #labels: Int32Array;
  readonly #labelStarts: Int32Array;
  readonly #side: Float64Array;
  #nodes = 0;
  #ties = 0;
  #best = { score: 0, column: -1, threshold: 0 };

  constructor(private readonly problem: Problem) {
    const { rows, targets, classes } = problem;
    this.#sorted = sortColumns(rows);
    this.#present = new Int32Array(rows.count);
    this.#entries = new Int32Array(rows.columns.length);
    this.#drawn = new Int32Array(rows.width);
    this.#labels = Int32Array.from(targets.flat());
    let end = 0;
    this.#labelStarts = Int32Array.from([0, ...targets.map(({ length }) => (end += length))]);
    this.#side = new Float64Array(classes);
  }

  /** Tries about `tries` columns, drawn at random, and more if none of those can split the node. */
  find(node: TreeNode, weights: Int32Array, tries: number, random: Random): Split | undefined {
    const { starts, width, columns } = this.problem.rows;
    let own = 0;
    for (const row of node.members) {
      this.#present[row] = weights[row];
      own += starts[row + 1] - starts[row];
    }
    this.#best = { score: 0, column: -1, threshold: 0 };
    for (let share = tries / width; this.#best.column < 0; share *= 2) {
      // Whichever is cheaper: down the chosen columns, or along the node's rows.
      const byColumn = share * (columns.length + 4 * width) < own * (1 + SORT_COST * share);
      this.#scan(
        node,
        byColumn ? this.#fromColumns(share, random) : this.#fromRows(node, share, random),
        random,
      );
      if (share >= 1) break;
    }
    for (const row of node.members) this.#present[row] = 0;
    return this.#best.column < 0 ? undefined : this.#best;
  }

  /** Marks the rows whose value in the split's column is on the other side from zero. */
  markMoved({ column, threshold }: Split, moved: Uint8Array, mark: number): void {
    const { starts, rows, values } = this.#sorted;
    for (let place = starts[column]; place < starts[column + 1]; place++)
      if (values[place] > threshold !== 0 > threshold) moved[rows[place]] = mark;
  }

  #fromColumns(share: number, random: Random): number {
    const [{ starts, rows }, present, entries, { width }] = [
      this.#sorted,
      this.#present,
      this.#entries,
      this.problem.rows,
    ];
    const node = ++this.#nodes;
    let size = 0;
    for (let draw = 0; draw < Math.min(1, share) * width; draw++) {
      const column = share >= 1 ? draw : random.below(width);
      if (this.#drawn[column] === node) continue;
      this.#drawn[column] = node;
      for (let place = starts[column], end = starts[column + 1]; place < end; place++) {
        entries[size] = place;
        size += -present[rows[place]] >>> 31;
      }
    }
    return size;
  }

  #fromRows({ members }: TreeNode, share: number, random: Random): number {
    const [{ starts, columns }, { places }, entries] = [this.problem.rows, this.#sorted, this.#entries];
    // A column is chosen if its hash, under this node's key, is low enough.
    const [key, limit] = [random.uint32() | 1, share * 2 ** 32];
    let size = 0;
    for (const row of members) {
      for (let at = starts[row], end = starts[row + 1]; at < end; at++)
        if (Math.imul(columns[at] + 1, key) >>> 0 < limit) entries[size++] = places[at];
    }
    entries.subarray(0, size).sort();
    return size;
  }

  #scan(node: TreeNode, size: number, random: Random): void {
    const [{ columns, values }, entries] = [this.#sorted, this.#entries];
    for (let first = 0, end = 0; first < size; first = end) {
      let positive = first;
      for (; end < size && columns[entries[end]] === columns[entries[first]]; end++)
        if (values[entries[end]] < 0) positive++;
      if (positive < end) this.#peel(node, end - 1, positive - 1, -1, random);
      if (positive > first) this.#peel(node, first, positive, 1, random);
    }
  }

  /** Moves entries to one side, from the farthest from zero, and scores each place where the value changes. */
  #peel({ weight, counts }: TreeNode, from: number, to: number, step: number, random: Random): void {
    const [{ rows, values, columns }, entries, side, labels, labelStarts] = [
      this.#sorted,
      this.#entries,
      this.#side,
      this.#labels,
      this.#labelStarts,
    ];
    let [moved, movedSquares, restSquares] = [0, 0, 0];
    for (let label = 0; label < side.length; label++) {
      side[label] = 0;
      restSquares += counts[label] * counts[label];
    }
    for (let at = from; at !== to; at += step) {
      const row = rows[entries[at]];
      const own = this.#present[row];
      moved += own;
      for (let item = labelStarts[row]; item < labelStarts[row + 1]; item++) {
        const label = labels[item];
        movedSquares += own * (2 * side[label] + own);
        restSquares += own * (own - 2 * (counts[label] - side[label]));
        side[label] += own;
      }
      const next = at + step === to ? 0 : values[entries[at + step]];
      if (next === values[entries[at]] || moved === weight) continue;
      const score = movedSquares / moved + restSquares / (weight - moved);
      if (score < this.#best.score) continue;
      // Each of the equally good splits has the same chance.
      this.#ties = score === this.#best.score ? this.#ties + 1 : 1;
      if (this.#ties > 1 && random.below(this.#ties) > 0) continue;
      // The midpoint of two neighbouring floats rounds to one of them, and the lower is the one that splits them.
      const [middle, upper] = [
        Math.fround((next + values[entries[at]]) / 2),
        Math.max(next, values[entries[at]]),
      ];
      this.#best = {
        score,
        column: columns[entries[at]],
        threshold: middle < upper ? middle : Math.min(next, values[entries[at]]),
      };
    }
  }
}
