import type { AnyExample, Classifier, RunControl } from '@covtinet/core';
import type { ZodObject } from 'zod';
import type { Adaptation } from './train/adapt.js';
import type { AdaptOptions, Corpus, TrainTransformerOptions } from './train/options.js';

export { loadTransformer } from './stored-transformer.js';
export { exportTransformer } from './export.js';
export { downloadSize, type DownloadSize } from './checkpoint/download-size.js';
export { chooseEncoders, type EncoderChoice } from './sentence/default-encoders.js';
export { packEncoder, type PackOptions } from './checkpoint/pack-encoder.js';
export type { EncoderEngine, FrozenEncoder, LayerOptions } from './sentence/frozen-encoder.js';
export { openEncoder } from './sentence/open-encoder.js';
export { inEightBits, isTunable, type PackedEncoder } from './sentence/packed-encoder.js';
export type { Adaptation, AdaptOptions, TrainTransformerOptions };

/** Fine-tunes the encoder that `model` names, as `hf:<hub id or folder>`. */
export async function trainTransformer(
  examples: readonly AnyExample[],
  options: TrainTransformerOptions,
): Promise<Classifier> {
  return (await import('./train/train-transformer.js')).trainTransformer(examples, options);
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

/** The schema of `trainTransformer`'s settings for a model. */
export async function transformerOptions(model: string): Promise<ZodObject> {
  const { trainSchema, twoStageSchema } = await import('./train/options.js');
  return model === 'bert-bilstm' ? twoStageSchema : trainSchema;
}

/** Names the state of the checkpoint that training would start from: a hub commit, or a folder's sizes and times. */
export async function checkpointVersion(
  options: TrainTransformerOptions,
  control: RunControl = {},
): Promise<string> {
  const [{ trainSettings }, { openSource }] = await Promise.all([
    import('./train/options.js'),
    import('./checkpoint/source.js'),
  ]);
  return (await openSource(trainSettings(options).model.slice('hf:'.length), control)).version;
}
