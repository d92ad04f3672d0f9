import { InputError, note, type RunControl } from '@covtinet/core';
import { encoderConfig } from '../encoder/config.js';
import { encoderShapes, wordTableName } from '../encoder/encoder.js';
import { inEightBits, toPacked, type PackedEncoder } from '../sentence/packed-encoder.js';
import { pruneVocabulary, type PrunedVocabulary } from '../tokenizer/prune-vocabulary.js';
import { openCheckpoint } from './open-checkpoint.js';
import { readWeights, weightFileNames } from './read-weights.js';

export interface PackOptions {
  /** Keep only the words of these texts' scripts. Give them as the encoder will read them. */
  texts?: readonly string[];
  /** Whether large matrices are stored, and multiplied, in 8 bits. They are by default. */
  int8?: boolean;
}

/** Reads the encoder that `reference` names, as `hf:<hub id>[@<revision>]` or a folder. */
export async function packEncoder(
  reference: string,
  { texts, int8 = true }: PackOptions = {},
  control: RunControl = {},
): Promise<PackedEncoder> {
  const { source, config: whole, tokenizer } = await openCheckpoint(reference, control);
  const { spec } = tokenizer;
  async function pack(pruned?: PrunedVocabulary): Promise<PackedEncoder> {
    const rows = pruned && { [wordTableName(whole)]: pruned.rows };
    const weights = await readWeights(source, whole.family.prefix, encoderShapes(whole), new Map(), rows);
    await source.complete?.();
    const config = pruned ? encoderConfig({ ...whole.json, vocab_size: pruned.rows.length }) : whole;
    const packed = toPacked({ name: source.name, config, spec: pruned?.spec ?? spec, weights });
    return int8 ? inEightBits(packed) : packed;
  }
  const pruned = texts && pruneVocabulary(spec, texts);
  try {
    return await pack(pruned);
  } catch (error) {
    // The cache may hold the rows of these scripts from other data, and lack only this data's rare foreign words.
    const hasNoHub = error instanceof InputError && error.code === 'download-failed';
    const isCached =
      hasNoHub && pruned && (await source.bytesToFetch?.((await weightFileNames(source))[0])) === 0;
    if (!isCached) throw error;
    const packed = await pack(pruneVocabulary(spec, texts, { keepsForeignWords: false }));
    note(
      control,
      `The hub did not serve ${source.name}, so rare words in other scripts are read in smaller pieces.`,
    );
    return packed;
  }
}
