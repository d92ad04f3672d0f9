import { InputError, note, type RunControl } from '@covtinet/core';
import type { Weights } from '@covtinet/tensor';
import type { Scope } from '@covtinet/training';
import { openCheckpoint } from '../checkpoint/open-checkpoint.js';
import { readWeights } from '../checkpoint/read-weights.js';
import type { Source } from '../checkpoint/source.js';
import { encoderShapes } from '../encoder/encoder.js';
import { readTokens } from '../read-tokens.js';
import type { Transformer } from '../stored-transformer.js';
import { openTokenizer } from '../tokenizer/tokenizer.js';
import { withNfcIfNeeded } from '../tokenizer/with-nfc.js';
import type { PretrainedSettings } from '../options.js';

/** Attention's time and memory grow with the square of the length, so longer texts must be asked for. */
const DEFAULT_MAX_LENGTH = 512;

/** A checkpoint whose small files have been read. Its weights are fetched when they are asked for. */
export interface Pretrained extends Omit<Transformer, 'weights'>, Pick<Source, 'name' | 'version'> {
  maskId?: number;
  /** `role` names the texts in notes. */
  tokenize(texts: readonly string[], role: string): Int32Array[];
  /** All of the encoder's weights, and those of `heads` that the checkpoint has. */
  weights(heads: Scope['shapes']): Promise<Weights>;
}

export async function openPretrained(
  settings: Pick<PretrainedSettings, 'normalize' | 'maxLength'> & { model: string },
  control: RunControl = {},
  /** The texts that it is to learn from. */
  sample: readonly string[] = [],
): Promise<Pretrained> {
  const { source, config, tokenizer: files } = await openCheckpoint(settings.model, control);
  const tokenizer = { ...files, spec: files.bertweet ? files.spec : withNfcIfNeeded(files.spec, sample) };
  const { name, version } = source;
  const limit = config.positions - config.firstPosition;
  const { maxLength = Math.min(limit, DEFAULT_MAX_LENGTH) } = settings;
  if (maxLength > limit)
    throw new InputError('bad-option', `${name} reads at most ${limit} tokens.`, {
      remedy: 'Lower `maxLength`.',
    });
  const encoder = openTokenizer(tokenizer.spec);
  const normalize = settings.normalize ?? (tokenizer.bertweet ? 'tweet' : 'none');
  const reading = { normalize, maxLength, link: tokenizer.bertweet && 'HTTPURL' };
  return {
    name,
    version,
    config,
    tokenizer,
    reading,
    maskId: encoder.special.mask_token?.id,
    tokenize(texts, role) {
      const { ids, remarks } = readTokens(texts, encoder, reading, control.signal);
      for (const [remark, { length }] of Object.entries(remarks))
        note(control, `${length} of ${texts.length} ${role} texts ${remark}`);
      if (2 * ids.filter(({ length }) => length === 2).length <= ids.length) return ids;
      throw new InputError('bad-data', `Most ${role} texts have no tokens under the "${normalize}" preset.`, {
        remedy: 'Check the text column and `normalize`.',
      });
    },
    async weights(heads) {
      const weights = await readWeights(source, config.family.prefix, encoderShapes(config), heads);
      await source.complete?.();
      return weights;
    },
  };
}
