import { foldWord } from '@covtinet/bengali-normalizer';
import { InputError, tally, type NamedArrays, type RunControl } from '@covtinet/core';
import { checkCoverage, packVectors, vectorSource } from '@covtinet/embeddings-core';
import type { FeatureSettings } from '../settings.js';

const VECTOR_BYTES = 180e6;

/** Shrinks vectors to what a model keeps of them. */
export async function packFor(
  texts: readonly string[][],
  sources: readonly (string | object)[],
  { normalize }: FeatureSettings,
  control: RunControl,
): Promise<NamedArrays> {
  if (sources.length !== 1)
    throw new InputError('bad-option', 'The vectors feature needs one set of word vectors.', {
      remedy: 'Give `vectors` once.',
    });
  const source = vectorSource(sources[0]);
  const counts = tally(texts.flat());
  const fold = normalize === 'none' ? undefined : foldWord;
  const { arrays, known } = await packVectors(source, {
    keep: counts.keys(),
    maxBytes: VECTOR_BYTES,
    foldWord: fold,
    ...control,
  });
  checkCoverage(source, known, counts, control);
  return arrays;
}
