import { asRows, gather, input, matmul, reshape, type Tensor } from '@covtinet/tensor/graph';

/** The `feature_ids` and `feature_values` of an exported model: a sparse row for each text, padded with zeros. */
export function exportedFeatures(): { values: Tensor; times(table: Tensor): Tensor } {
  const shape = ['batch_size', 'feature_count'];
  const ids = input('feature_ids', shape, 'int32');
  const values = input('feature_values', shape);
  return {
    values,
    // [texts, 1, entries] · [texts, entries, columns] → [texts, columns]
    times: (table) => asRows(matmul(reshape(values, [shape[0], 1, shape[1]]), gather(table, ids))),
  };
}
