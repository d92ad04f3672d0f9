import { InputError, note, type AnyExample, type Classifier } from '@covtinet/core';
import { prepareTask } from '@covtinet/datasets';
import { backendOptions, openBackend, type Weights } from '@covtinet/tensor';
import { fitClassifier, Scope, withCheckpoint } from '@covtinet/training';
import { asTokens, classifierNetwork, FROM_IDS, poolerShapes } from '../encoder/classifier.js';
import type { EncoderConfig } from '../encoder/config.js';
import { encoderShapes } from '../encoder/encoder.js';
import { mergeUpdates } from '../encoder/lora.js';
import { toStored, transformerClassifier } from '../stored-transformer.js';
import { cacheStates } from './cache-states.js';
import { planMaskedTraining } from './masked-training.js';
import { estimateMemory, requireMemory } from './memory.js';
import { adaptSettings, trainSettings, type TrainSettings, type TrainTransformerOptions } from './options.js';
import { openPretrained } from './pretrained.js';

export async function trainTransformer(
  examples: readonly AnyExample[],
  options: TrainTransformerOptions,
): Promise<Classifier> {
  const { valid, checkpoint, resume, force, signal, onProgress, ...rest } = options;
  const control = { signal, onProgress };
  const settings = trainSettings(rest);
  const { model, freeze, lora, batchSize, accumulation, seed, corpus } = settings;
  const task = prepareTask({ examples, valid }, settings, control);
  const pretrained = await openPretrained(settings, control);
  const { config } = pretrained;
  const frozenShapes = frozenWeights(config, settings);
  const items = {
    train: pretrained.tokenize(task.train.texts, 'training').map(asTokens),
    valid: pretrained.tokenize(task.valid.texts, 'validation').map(asTokens),
  };
  const maskedSettings = adaptSettings({
    model,
    batchSize,
    accumulation,
    seed,
    epochs: settings.corpusEpochs,
  });
  const masked =
    corpus.length > 0 ? await planMaskedTraining(corpus, pretrained, maskedSettings, control) : undefined;

  const [network, scope] = [classifierNetwork({ config, freeze, lora }, task.labels.length), new Scope()];
  network.logits(scope, FROM_IDS);
  const learns = (name: string): boolean => !frozenShapes.has(name);
  const bytes = estimateMemory({
    config,
    shapes: scope.shapes,
    learns,
    layers: config.layers - freeze,
    texts: items.train,
    batchSize,
  });
  const spareBytes = requireMemory(Math.max(bytes, masked?.bytes ?? 0), settings.memory, control);

  const identity = (): object => ({
    ...settings,
    data: task.dataHash,
    valid: task.validHash,
    corpus: masked?.textHash,
    checkpoint: pretrained.version,
  });
  return withCheckpoint({ checkpoint, resume, force, ...control }, identity, async (checkpoint) => {
    const backend = await openBackend(settings);
    const kept = new Map([...encoderShapes(config), ...poolerShapes(config)]);
    const given = await pretrained.weights(new Map([...kept, ...(masked?.shapes ?? [])]));
    const start = masked ? (await masked.run(given, backend, checkpoint)).weights : given;
    const those = (wanted: (name: string) => boolean): Weights =>
      Object.fromEntries(Object.entries(start).filter(([name]) => kept.has(name) && wanted(name)));
    const frozen = those((name) => !learns(name));

    if (freeze > 0) {
      const texts = [...items.train, ...items.valid];
      const fits = texts.reduce((total, { length }) => total + 4 * length * config.width, 0) < spareBytes / 2;
      if (fits) await cacheStates(texts, { config, freeze, weights: frozen, backend }, control);
      else note(control, "The frozen layers' output does not fit in memory, so they run in every epoch.");
    }
    const fitted = await fitClassifier(
      { ...control, network, backend, task, items, checkpoint, frozen, weights: those(learns) },
      settings,
    );
    const weights = { ...frozen, ...fitted.weights };
    await mergeUpdates(weights, backend);
    const { parts, ...description } = toStored({ ...pretrained, weights });
    const training = { ...fitted.outcome.training, freeze, lora };
    const manifest = { kind: `hf:${pretrained.name}`, ...description, ...fitted.outcome, training };
    return transformerClassifier({ manifest, parts }, backendOptions.parse(settings));
  });
}

function frozenWeights(config: EncoderConfig, { freeze, lora }: TrainSettings): Scope['shapes'] {
  if (freeze >= config.layers)
    throw new InputError('bad-option', `This model has ${config.layers} layers, and one must learn.`, {
      remedy: 'Lower --freeze.',
    });
  if (freeze > 0 && config.layerGroups < config.layers)
    throw new InputError(
      'bad-option',
      "This model's layers share their weights, so none can be frozen alone.",
      { remedy: 'Use --lora.' },
    );
  return lora ? encoderShapes(config) : freeze > 0 ? encoderShapes(config, freeze) : new Map();
}
