import { corpusOption } from '@covtinet/classifiers-core';
import {
  InputError,
  note,
  parseOptions,
  Random,
  stateOf,
  type RunControl,
  type RunState,
} from '@covtinet/core';
import { readCorpus } from '@covtinet/text-files';
import type { Backend, Weights } from '@covtinet/tensor';
import { fit, Scope, type FitResult } from '@covtinet/training';
import { createHash } from 'node:crypto';
import { mergeUpdates } from '../encoder/lora.js';
import { hiddenCount, maskedNetwork, maskedObjective } from '../encoder/masked-language.js';
import type { Corpus, PretrainedSettings } from '../options.js';
import { learnsUnder, splitWeights, type Learning } from './learning.js';
import { estimateMemory } from './memory.js';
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
  run(weights: Weights, backend: Backend, checkpoint?: RunState): Promise<FitResult>;
}

/** Reads unlabelled text, and prepares to train an encoder on it as a masked language model. */
export async function planMaskedTraining(
  corpus: Corpus,
  pretrained: Pretrained,
  settings: PretrainedSettings & Learning,
  control: RunControl,
): Promise<MaskedTraining> {
  const { config, maskId, name } = pretrained;
  if (maskId === undefined)
    throw new InputError('bad-model', 'Its tokenizer has no mask token.', { file: name });
  const lines: string[] = [];
  for (const source of parseOptions(corpusOption, corpus)) {
    const chunks =
      typeof source === 'string'
        ? readCorpus(source, control, () => import('@covtinet/datasets'))
        : [source.texts];
    for await (const chunk of chunks) for (const line of chunk) if (line.trim() !== '') lines.push(line);
  }
  const texts = pretrained.tokenize(lines, 'unlabelled').filter(({ length }) => length > 2);
  if (texts.length === 0) throw new InputError('bad-data', 'The corpus has no text.');
  const textHash = texts.reduce((hash, ids) => hash.update(ids), createHash('sha256')).digest('hex');
  const heldOut = new Random(settings.seed, 'corpus')
    .shuffle(texts)
    .splice(0, Math.min(MAX_VALID, VALID_SHARE * texts.length));
  const [train, valid] = [texts, heldOut].map((items) => ({ items, targets: items.map(hiddenCount) }));

  const { freeze = 0, lora } = settings;
  const network = maskedNetwork(config, maskId, { freeze, lora });
  const learns = learnsUnder(config, settings);
  const scope = new Scope();
  network.logits(scope, 0);
  const { shapes } = scope;
  return {
    shapes,
    textHash,
    texts: texts.length,
    bytes: estimateMemory({
      config,
      shapes,
      texts,
      learns,
      layers: config.layers - freeze,
      batchSize: settings.batchSize,
      scoresWords: true,
    }),
    async run(weights, backend, checkpoint) {
      if (!weights[config.family.filler.bias])
        note(control, 'This checkpoint has no masked-language head, so a new one is trained.');
      note(control, `Training as a masked language model on ${texts.length} texts.`);
      const job = { ...control, ...splitWeights(weights, learns), network, backend, train, valid };
      const result = await fit(
        { ...job, objective: maskedObjective, checkpoint: stateOf('masked', checkpoint) },
        settings,
      );
      await mergeUpdates(Object.assign(weights, result.weights), backend);
      return { ...result, weights };
    },
  };
}
