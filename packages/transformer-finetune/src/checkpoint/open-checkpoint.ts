import { InputError, type RunControl } from '@covtinet/core';
import { encoderConfig, type EncoderConfig } from '../encoder/config.js';
import { sizeOfVocabulary, type TokenizerFiles } from '../tokenizer/spec.js';
import { readTokenizer } from './read-tokenizer.js';
import { openSource, readJson, type Source } from './source.js';

/** A checkpoint whose small files have been read. */
export interface OpenCheckpoint {
  source: Source;
  config: EncoderConfig;
  tokenizer: TokenizerFiles;
}

export async function openCheckpoint(reference: string, control: RunControl = {}): Promise<OpenCheckpoint> {
  const source = await openSource(reference, control);
  const config = encoderConfig(await readJson(source, 'config.json'), source.name);
  const tokenizer = await readTokenizer(source, control);
  const size = sizeOfVocabulary(tokenizer.spec);
  if (size > config.vocabulary)
    throw new InputError(
      'bad-model',
      `The tokenizer has ${size} tokens, but the model only ${config.vocabulary}.`,
      {
        file: source.name,
      },
    );
  return { source, config, tokenizer };
}
