import type { TrainOptionsOf } from '@covtinet/classifiers-core';
import { loadModel, trainModel, type LoadOptions } from '@covtinet/classifiers-core/node';
import type { AnyExample, Classifier } from '@covtinet/core';
import { catalog } from './catalog.js';
import type { TRANSFORMER_KINDS } from './kinds.js';
import type { Corpus } from './options.js';
import type { Adaptation, AdaptOptions } from './train/adapt.js';

export { downloadSize, type DownloadSize } from './checkpoint/download-size.js';
export { chooseEncoders, type EncoderChoice } from './sentence/default-encoders.js';
export { packEncoder, type PackOptions } from './checkpoint/pack-encoder.js';
export { importClassifier } from './checkpoint/import-classifier.js';
export { encodeRows, type EncodedRow } from './encode-rows.js';
export { encode, loadEncoder, type EncoderOptions, type SentenceEncoder } from './load-encoder.js';
export { exportedEncoder } from './export.js';
export type { FrozenEncoder, LayerOptions } from './sentence/frozen-encoder.js';
export { openEncoder } from './sentence/open-encoder.js';
export { inEightBits, isTunable, type PackedEncoder } from './sentence/packed-encoder.js';
export { tuneEncoder } from './train/tune-encoder.js';
export { checkpointVersion } from './checkpoint/checkpoint-version.js';
export type { Adaptation, AdaptOptions, Classifier, LoadOptions };
export type TrainTransformerOptions = TrainOptionsOf<(typeof TRANSFORMER_KINDS)[number]>;

/** Fine-tunes the encoder that `model` names, as `hf:<hub id or folder>`. */
export function trainTransformer<Label extends string>(
  examples: readonly AnyExample<Label>[],
  options: TrainTransformerOptions,
): Promise<Classifier<Label>> {
  return trainModel(catalog, examples, options);
}

export function loadTransformer<Label extends string = string>(
  folder: string,
  options?: LoadOptions,
): Promise<Classifier<Label>> {
  return loadModel(catalog, folder, options);
}

/**
 * Trains an encoder on unlabelled text as a masked language model, and saves it at `out` as a checkpoint that
 * `trainTransformer` and Python's Transformers load. Until then the run's state is kept in `<out>.checkpoint`.
 */
export async function adaptTransformer(
  corpus: Corpus,
  out: string,
  options: AdaptOptions,
): Promise<Adaptation> {
  return (await import('./train/adapt.js')).adapt(corpus, out, options);
}
