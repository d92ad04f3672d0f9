import type { RunControl } from '@covtinet/core';
import { encoderConfig } from '../encoder/config.js';
import { encoderShapes, wordTableName } from '../encoder/encoder.js';
import { inEightBits, toPacked, type PackedEncoder } from '../sentence/packed-encoder.js';
import { pruneVocabulary } from '../tokenizer/prune-vocabulary.js';
import { isForTransformersJs, packOnnxCheckpoint } from './onnx-checkpoint.js';
import { openCheckpoint } from './open-checkpoint.js';
import { readWeights } from './read-weights.js';
import { openSource } from './source.js';

export interface PackOptions {
  /** Keep only the words of these texts' scripts. Give them as the encoder will read them. */
  texts?: readonly string[];
  /** Whether large matrices are stored, and multiplied, in 8 bits. They are by default. */
  int8?: boolean;
}

/** Reads the encoder that `reference` names, as `hf:` or `transformers.js:` and a hub id or a folder. */
export async function packEncoder(
  reference: string,
  { texts, int8 = true }: PackOptions = {},
  control: RunControl = {},
): Promise<PackedEncoder> {
  if (isForTransformersJs(reference)) return packOnnxCheckpoint(await openSource(reference, control), int8);
  const { source, config: whole, tokenizer } = await openCheckpoint(reference, control);
  const pruned = texts && pruneVocabulary(tokenizer.spec, texts);
  const rows = pruned && { [wordTableName(whole)]: pruned.rows };
  const weights = await readWeights(source, whole.family.prefix, encoderShapes(whole), new Map(), rows);
  await source.complete?.();
  const config = pruned ? encoderConfig({ ...whole.json, vocab_size: pruned.rows.length }) : whole;
  const packed = toPacked({ name: source.name, config, spec: (pruned ?? tokenizer).spec, weights });
  return int8 ? inEightBits(packed) : packed;
}
