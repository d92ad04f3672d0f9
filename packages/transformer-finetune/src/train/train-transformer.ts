import { InputError, type AnyExample, type Classifier } from '@covtinet/core';
import { prepareTask } from '@covtinet/datasets';
import { backendOptions, openBackend } from '@covtinet/tensor';
import { withCheckpoint } from '@covtinet/training';
import { poolerShapes } from '../encoder/classifier.js';
import type { EncoderConfig } from '../encoder/config.js';
import { encoderShapes } from '../encoder/encoder.js';
import { asTokens } from '../read-tokens.js';
import { toStored, transformerClassifier } from '../stored-transformer.js';
import { planMaskedTraining } from './masked-training.js';
import { requireMemory } from './memory.js';
import { adaptSettings, trainSettings, type TrainSettings, type TrainTransformerOptions } from './options.js';
import { openPretrained } from './pretrained.js';
import { planStage } from './stage.js';

/** BERT-BiLSTM's second stage starts from random weights, so it learns at a usual rate for Adam. */
const RECURRENT_FIT = { batchSize: 32, accumulation: 1, learningRate: 0.001 };

export async function trainTransformer(
  examples: readonly AnyExample[],
  options: TrainTransformerOptions,
): Promise<Classifier> {
  const { valid, checkpoint, resume, force, signal, onProgress, ...rest } = options;
  const control = { signal, onProgress };
  const settings = trainSettings(rest);
  const { model, freeze, lora, batchSize, accumulation, seed, corpus, stage } = settings;
  const task = prepareTask({ examples, valid }, settings, control);
  const pretrained = await openPretrained(settings, control);
  const { config } = pretrained;
  checkFreeze(config, settings);
  const read = (texts: string[], role: string): ReturnType<typeof asTokens> =>
    asTokens(pretrained.tokenize(texts, role), texts, stage);
  const job = {
    task,
    items: { train: read(task.train.texts, 'training'), valid: read(task.valid.texts, 'validation') },
    ...control,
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
  const stages = stage?.fineTune === false ? [] : [planStage({ config, freeze, lora }, job, settings)];
  if (stage)
    stages.push(
      planStage({ config, freeze: config.layers, stage }, job, {
        ...settings,
        ...RECURRENT_FIT,
        epochs: settings.recurrentEpochs,
      }),
    );
  const spareBytes = requireMemory(
    Math.max(masked?.bytes ?? 0, ...stages.map(({ bytes }) => bytes)),
    settings.memory,
    control,
  );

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
    const weights = Object.fromEntries(Object.entries(start).filter(([name]) => kept.has(name)));
    const outcomes = [];
    for (const { run } of stages) outcomes.push(await run(weights, { backend, checkpoint, spareBytes }));

    const outcome = outcomes.pop()!;
    const { parts, ...description } = toStored({ ...pretrained, weights, stage });
    const training = {
      ...outcome.training,
      encoder: pretrained.name,
      freeze,
      lora,
      firstStage: outcomes[0]?.training,
    };
    const manifest = {
      kind: stage ? 'bert-bilstm' : `hf:${pretrained.name}`,
      ...description,
      ...outcome,
      training,
    };
    return transformerClassifier({ manifest, parts }, backendOptions.parse(settings));
  });
}

function checkFreeze({ layers, layerGroups }: EncoderConfig, { freeze }: TrainSettings): void {
  if (freeze > layers)
    throw new InputError('bad-option', `This model has only ${layers} layers.`, {
      remedy: 'Lower --freeze.',
    });
  if (freeze > 0 && freeze < layers && layerGroups < layers)
    throw new InputError(
      'bad-option',
      "This model's layers share their weights, so none can be frozen alone.",
      { remedy: 'Use --lora.' },
    );
}
