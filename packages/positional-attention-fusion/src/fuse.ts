import {
  addAll,
  concat,
  constant,
  matmul,
  multiply,
  subtract,
  widthOf,
  type Tensor,
} from '@covtinet/tensor/graph';
import { projection, type LengthGroup, type Scope } from '@covtinet/training/scoring';
import type { z } from 'zod';
import { attend } from './attend.js';
import type { fusionOptions } from './options.js';

/** A fixed projection of the concatenated vectors: `basis` is [their width, components]. */
export interface Pca {
  mean: Float32Array;
  basis: Float32Array;
}

export type FusionSettings = z.output<typeof fusionOptions> & { pca?: Pca };

type Combine = (scope: Scope, parts: Tensor[], pca?: Pca) => Tensor;

const COMBINERS: Record<FusionSettings['fusion'], Combine> = {
  /** Narrower vectors are first projected to the widest. */
  average(scope, parts) {
    const width = Math.max(...parts.map((part) => widthOf(part)));
    const widen = (part: Tensor, index: number): Tensor =>
      widthOf(part) === width
        ? part
        : matmul(part, projection(scope.child(`widen.${index}`), widthOf(part), width), { transposeB: true });
    return parts.length === 1 ? parts[0] : multiply(addAll(parts.map(widen)), 1 / parts.length);
  },
  concat: (_, parts) => concat(parts, -1),
  pca(scope, parts, pca) {
    if (!pca) throw new TypeError('The pca fusion needs a fitted projection.');
    const { mean, basis } = pca;
    const matrix = scope.once('basis', () => constant(basis, [mean.length, basis.length / mean.length]));
    return matmul(
      subtract(
        concat(parts, -1),
        scope.once('mean', () => constant(mean)),
      ),
      matrix,
    );
  },
};

/** Attends over each embedding, then fuses them (the paper's APeAGF). Gives [texts, length, width] for each group. */
export function fuse(
  scope: Scope,
  embeddings: Tensor[],
  groups: LengthGroup[],
  settings: FusionSettings,
): Tensor[] {
  const branches = embeddings.map((vectors, index) =>
    attend(scope.child(`branch.${index}`), vectors, groups, settings),
  );
  return groups.map((_, group) =>
    COMBINERS[settings.fusion](
      scope,
      branches.map((branch) => branch[group]),
      settings.pca,
    ),
  );
}
