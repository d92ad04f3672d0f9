// Decision trees (CART) and random forests (Breiman 2001). With several labels a text, one tree serves them all.
import { InputError, Random, type NamedArrays } from '@covtinet/core';
import type { Learner, Problem } from './learner.js';
import { SplitFinder, type TreeNode } from './split-finder.js';

const LEAF = -1;
/** Added to a share of the votes before its logarithm is taken. */
const FLOOR = 0.01;
/** Weights are whole numbers, so that their sums are exact. The mean weight becomes this one. */
const UNIT = 64;

/** Nodes in depth-first order: a left child follows its parent. `links` is the right child, or a leaf's row of `leaves`. */
type Nodes = Record<'columns' | 'thresholds' | 'links' | 'leaves' | 'roots', number[]>;

function grow(problem: Problem, plan: { trees: number; tries: number; resample: boolean }): NamedArrays {
  const { rows, targets, members, classes, settings } = problem;
  const nodes: Nodes = { columns: [], thresholds: [], links: [], leaves: [], roots: [] };
  const finder = new SplitFinder(problem);
  const moved = new Uint8Array(rows.count);
  const meanWeight = problem.weights.reduce((a, b) => a + b) / rows.count;
  const wholeWeights = problem.weights.map((weight) => Math.max(1, Math.round((UNIT * weight) / meanWeight)));

  for (let tree = 0; tree < plan.trees; tree++) {
    const random = new Random(settings.seed, 'tree', tree);
    const weights = new Int32Array(rows.count);
    for (const member of members) {
      const row = plan.resample ? members[random.below(members.length)] : member;
      weights[row] += wholeWeights[row];
    }
    const nodeOf = (own: Int32Array): TreeNode => {
      const node = { members: own, weight: 0, counts: new Float64Array(classes) };
      for (const row of own) {
        node.weight += weights[row];
        for (const label of targets[row]) node.counts[label] += weights[row];
      }
      return node;
    };
    nodes.roots.push(nodes.columns.length);
    const waiting = [
      { node: nodeOf(Int32Array.from(members.filter((row) => weights[row] > 0))), depth: 0, parent: -1 },
    ];
    for (let top = waiting.pop(); top; top = waiting.pop()) {
      const [{ node, depth, parent }, index] = [top, nodes.columns.length];
      if (index % 256 === 0) problem.report(tree, plan.trees);
      if (parent >= 0) nodes.links[parent] = index;
      const isFinal =
        depth === settings.maxDepth || node.counts.every((count) => count === 0 || count === node.weight);
      const split = isFinal ? undefined : finder.find(node, weights, plan.tries, random);
      nodes.columns.push(split?.column ?? LEAF);
      nodes.thresholds.push(split?.threshold ?? 0);
      nodes.links.push(nodes.leaves.length / classes);
      if (!split) {
        for (const count of node.counts) nodes.leaves.push(count / node.weight);
        continue;
      }
      // The rows that leave the zeros' side are usually few, so only they are counted.
      finder.markMoved(split, moved, 1);
      const away = nodeOf(toFront(node.members, moved));
      finder.markMoved(split, moved, 0);
      const counts = node.counts.map((count, label) => count - away.counts[label]);
      const rest = {
        members: node.members.subarray(away.members.length),
        weight: node.weight - away.weight,
        counts,
      };
      const [left, right] = split.threshold < 0 ? [away, rest] : [rest, away];
      waiting.push(
        { node: right, depth: depth + 1, parent: index },
        { node: left, depth: depth + 1, parent: -1 },
      );
    }
  }
  const typed = ([name, list]: [string, number[]]): [string, NamedArrays[string]] => [
    name,
    {
      shape: [list.length],
      data: name === 'thresholds' || name === 'leaves' ? Float32Array.from(list) : Int32Array.from(list),
    },
  ];
  return Object.fromEntries(Object.entries(nodes).map(typed));
}

/** Moves the marked rows to the front, and returns them. */
function toFront(members: Int32Array, marks: Uint8Array): Int32Array {
  let size = 0;
  for (let at = 0; at < members.length; at++) {
    const row = members[at];
    if (marks[row] === 0) continue;
    members[at] = members[size];
    members[size++] = row;
  }
  return members.subarray(0, size);
}

export const openTrees: Learner['open'] = (arrays, { width, classes, multiLabel }) => {
  const [columns, thresholds, links, leaves, roots] = [
    'columns',
    'thresholds',
    'links',
    'leaves',
    'roots',
  ].map((name) => arrays[name]?.data ?? new Int32Array());
  // Links that only lead forwards cannot loop.
  const isSound = (column: number, node: number): boolean =>
    column === LEAF
      ? links[node] >= 0 && (links[node] + 1) * classes <= leaves.length
      : links[node] > node && links[node] < columns.length;
  if (
    roots.length === 0 ||
    !roots.every((root) => root >= 0 && root < columns.length) ||
    !columns.every(isSound)
  )
    throw new InputError('bad-model', "The model's trees are missing or damaged.");
  const dense = new Float32Array(width);
  return (rows, row) => {
    const [start, end] = [rows.starts[row], rows.starts[row + 1]];
    for (let at = start; at < end; at++) dense[rows.columns[at]] = rows.values[at];
    const shares = new Float64Array(classes);
    for (let node of roots) {
      while (columns[node] !== LEAF) node = dense[columns[node]] > thresholds[node] ? links[node] : node + 1;
      for (let label = 0; label < classes; label++)
        shares[label] += leaves[links[node] * classes + label] / roots.length;
    }
    for (let at = start; at < end; at++) dense[rows.columns[at]] = 0;
    return shares.map((share) => Math.log((share + FLOOR) / (multiLabel ? 1 - share + FLOOR : 1)));
  };
};

export const tree: Learner = {
  open: openTrees,
  fit: (problem) => grow(problem, { trees: 1, tries: problem.rows.width, resample: false }),
};

export const forest: Learner = {
  open: openTrees,
  fit: (problem) =>
    grow(problem, { trees: problem.settings.trees, tries: Math.sqrt(problem.rows.width), resample: true }),
};
