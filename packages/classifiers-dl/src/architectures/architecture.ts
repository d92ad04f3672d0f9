import type { Tensor } from '@covtinet/tensor';
import { dense, type PaddedTexts, type Scope } from '@covtinet/training/scoring';

export interface ArchitectureSettings {
  classes: number;
  kernels: readonly number[];
  filters: number;
  depth: number;
  units: number;
  dropout: number;
}

/** From word features to logits: [the texts of all groups, classes]. */
export type Architecture = (scope: Scope, groups: PaddedTexts[], settings: ArchitectureSettings) => Tensor;

/** Dropout and a linear layer: [texts, features] → [texts, classes]. */
export function outputLayer(
  scope: Scope,
  features: Tensor,
  { dropout, classes }: ArchitectureSettings,
): Tensor {
  return dense(scope.child('output'), scope.dropout('features', features, dropout), classes);
}

/** What makes one kind of word network. `groups` is the most length groups of a batch. */
export interface Body {
  architecture: Architecture;
  groups?: number;
}
