import { InputError, note, parseOptions, Random, type RunControl } from '@covtinet/core';
import { corpusOption, readTexts } from '@covtinet/datasets';
import type { Backend, Weights } from '@covtinet/tensor';
import { fit, Scope, type Checkpoint, type FitResult } from '@covtinet/training';
import { createHash } from 'node:crypto';
import { hiddenCount, maskedNetwork, maskedObjective } from '../encoder/masked-language.js';
import { estimateMemory } from './memory.js';
import { type AdaptSettings, type Corpus } from './options.js';
import type { Pretrained } from './pretrained.js';

/** The share of the texts, and the most, that show how well hidden tokens are guessed. */
const [VALID_SHARE, MAX_VALID] = [0.05, 500];

export interface MaskedTraining {
  /** The weights of the encoder and its head. */
  shapes: Scope['shapes'];
  texts: number;
  textHash: string;
  bytes: number;
  /** Trains `weights`, in place. */
  run(weights: Weights, backend: Backend, checkpoint?: Checkpoint): Promise<FitResult>;
}

/** Reads unlabelled text, and prepares to train an encoder on it as a masked language model. */
export async function planMaskedTraining(
  corpus: Corpus,
  pretrained: Pretrained,
  settings: AdaptSettings,
  control: RunControl,
): Promise<MaskedTraining> {
  const { config, maskId, name } = pretrained;
  if (maskId === undefined)
    throw new InputError('bad-model', 'Its tokenizer has no mask token.', { file: name });
  const lines: string[] = [];
  for (const source of parseOptions(corpusOption, corpus)) {
    for await (const chunk of typeof source === 'string' ? readTexts(source, control) : [source.texts])
      for (const line of chunk) if (line.trim() !== '') lines.push(line);
  }
  const texts = pretrained.tokenize(lines, 'unlabelled').filter(({ length }) => length > 2);
  if (texts.length === 0) throw new InputError('bad-data', 'The corpus has no text.');
  const textHash = texts.reduce((hash, ids) => hash.update(ids), createHash('sha256')).digest('hex');
  const heldOut = new Random(settings.seed, 'corpus')
    .shuffle(texts)
    .splice(0, Math.min(MAX_VALID, VALID_SHARE * texts.length));
  const [train, valid] = [texts, heldOut].map((items) => ({ items, targets: items.map(hiddenCount) }));

  const [network, scope] = [maskedNetwork(config, maskId), new Scope()];
  network.logits(scope, 0);
  const { shapes } = scope;
  return {
    ...{ shapes, textHash, texts: texts.length },
    bytes: estimateMemory({
      config,
      shapes,
      texts,
      learns: () => true,
      layers: config.layers,
      batchSize: settings.batchSize,
      scoresWords: true,
    }),
    run(weights, backend, checkpoint) {
      if (!weights[config.family.filler.bias])
        note(control, 'This checkpoint has no masked-language head, so a new one is trained.');
      note(control, `Training as a masked language model on ${texts.length} texts.`);
      const job = {
        ...control,
        network,
        backend,
        train,
        valid,
        weights,
        checkpoint,
        checkpointEntry: 'masked',
      };
      return fit({ ...job, objective: maskedObjective }, settings);
    },
  };
}
