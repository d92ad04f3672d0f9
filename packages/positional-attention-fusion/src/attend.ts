import { add, gather, matmul, slice, widthOf, type Tensor } from '@covtinet/tensor/graph';
import { normalizeLayer, selfAttention, type LengthGroup, type Scope } from '@covtinet/training/scoring';
import { sinusoids } from './sinusoids.js';

export interface AttendSettings {
  maxLength: number;
  positionEncoding: boolean;
  attention: boolean;
}

/**
 * Self-attention over position-encoded vectors, with a skip connection (CovTiNet, Eqs. 11 and 12).
 * `vectors` has one row for each distinct word of the batch. Gives [texts, length, width] for each group.
 */
export function attend(
  scope: Scope,
  vectors: Tensor,
  groups: LengthGroup[],
  settings: AttendSettings,
): Tensor[] {
  const places = settings.positionEncoding ? sinusoids(settings.maxLength, widthOf(vectors)) : undefined;
  const tables = places ? [vectors, places] : [vectors];
  const projected = new Map<Tensor, Tensor[]>();

  return groups.map(({ ids, mask }) => {
    const embed = ([words, positions]: Tensor[]): Tensor =>
      positions ? add(gather(words, ids), slice(positions, 0, 0, ids.shape[1])) : gather(words, ids);
    // (E[word] + P[position])·W = (E·W)[word] + (P·W)[position], so each distinct word is projected once.
    const project = (matrix: Tensor): Tensor => {
      if (!projected.has(matrix))
        projected.set(
          matrix,
          tables.map((table) => matmul(table, matrix, { transposeB: true })),
        );
      return embed(projected.get(matrix)!);
    };
    const placed = embed(tables); // [texts, length, width]
    if (!settings.attention) return placed;
    const context = selfAttention(scope.child('attention'), placed, { mask, project });
    return normalizeLayer(scope.child('norm'), add(placed, context));
  });
}
