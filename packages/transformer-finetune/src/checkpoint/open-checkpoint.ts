import { InputError, type RunControl } from '@covtinet/core';
import { encoderConfig, type EncoderConfig } from '../encoder/config.js';
import { sizeOfVocabulary, type TokenizerFiles } from '../tokenizer/spec.js';
import { readTokenizer, type TokenizerRules } from './read-tokenizer.js';
import { openSource, readJson, type Source } from './source.js';

/** Attention holds a score for each pair of tokens, which for a longer text takes gigabytes. */
const LONGEST_UNASKED = 4096;

/** A checkpoint whose small files have been read. */
export interface OpenCheckpoint {
  source: Source;
  config: EncoderConfig;
  tokenizer: TokenizerFiles;
}

export async function openCheckpoint(reference: string, control: RunControl = {}): Promise<OpenCheckpoint> {
  return readCheckpoint(await openSource(reference, control), control);
}

export async function readCheckpoint(
  source: Source,
  control: RunControl,
  rules?: TokenizerRules,
): Promise<OpenCheckpoint> {
  const config = encoderConfig(await readJson(source, 'config.json'), source.name);
  const tokenizer = await readTokenizer(source, control, rules);
  const size = sizeOfVocabulary(tokenizer.spec);
  if (size > config.vocabulary)
    throw new InputError(
      'bad-model',
      `The tokenizer has ${size} tokens, but the model only ${config.vocabulary}.`,
      { file: source.name },
    );
  return { source, config, tokenizer };
}

/** Where texts are cut: at what was `asked`, or else at the model's `own` length, or else at its tokenizer's. */
export async function usualMaxLength(
  { source, config }: OpenCheckpoint,
  asked?: number,
  own?: number,
): Promise<number> {
  const limit = config.positions - config.firstPosition;
  if (asked !== undefined) {
    if (asked <= limit) return asked;
    throw new InputError('bad-option', `${source.name} reads at most ${limit} tokens.`, {
      remedy: 'Lower `maxLength`.',
    });
  }
  const { model_max_length: listed } = source.has('tokenizer_config.json')
    ? await readJson(source, 'tokenizer_config.json')
    : {};
  return Math.min(
    limit,
    LONGEST_UNASKED,
    own ?? (typeof listed === 'number' && listed >= 3 ? Math.floor(listed) : limit),
  );
}
