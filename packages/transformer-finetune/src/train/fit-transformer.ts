import type { AnySettings, FitContext, Fitted, Task } from '@covtinet/classifiers-core';
import { InputError } from '@covtinet/core';
import type { Backend } from '@covtinet/tensor';
import { poolerShapes } from '../encoder/classifier.js';
import type { EncoderConfig } from '../encoder/config.js';
import { encoderShapes } from '../encoder/encoder.js';
import type { FineTuningSettings, RecurrentStage } from '../options.js';
import { asTokens } from '../read-tokens.js';
import { toStored } from '../stored-transformer.js';
import { planMaskedTraining } from './masked-training.js';
import { requireMemory } from './memory.js';
import { openPretrained } from './pretrained.js';
import { withRecipe, type Recipe } from './recipe.js';
import { planStage } from './stage.js';

type Settings = AnySettings & FineTuningSettings & { stage?: RecurrentStage; recurrentEpochs?: number };

/** BERT-BiLSTM's second stage starts from random weights, so it learns at a usual rate for Adam. */
const RECURRENT_FIT = { batchSize: 32, accumulation: 1, learningRate: 0.001 };

/** With no first stage, the options of fitting are the second's. */
function secondStage(settings: Settings, isAlone: boolean): Settings {
  if (!isAlone) return { ...settings, ...RECURRENT_FIT, epochs: settings.recurrentEpochs };
  const { learningRate = RECURRENT_FIT.learningRate, recurrentEpochs: epochs = settings.epochs } = settings;
  return { ...settings, learningRate, epochs };
}

/** Masked-language training if there is a corpus, then fine-tuning, then BERT-BiLSTM's second stage if there is one. */
export async function fitTransformer(
  task: Task,
  given: Settings,
  context: FitContext<Backend>,
): Promise<Fitted> {
  const { engine, checkpoint, ...control } = context;
  const pretrained = await openPretrained(given, control, task.train.texts);
  const { config } = pretrained;
  const settings = withRecipe(given, config, task.train.texts.length);
  const { freeze, lora, int8, tokenShare, corpus, stage } = settings;
  checkFreeze(config, settings);
  const read = (texts: string[], role: string): ReturnType<typeof asTokens> =>
    asTokens(pretrained.tokenize(texts, role), texts, stage);
  const items = { train: read(task.train.texts, 'training'), valid: read(task.valid.texts, 'validation') };
  const job = { task, items, ...control };

  const masked =
    corpus.length > 0
      ? await planMaskedTraining(corpus, pretrained, { ...settings, epochs: settings.corpusEpochs }, control)
      : undefined;
  const stages =
    stage?.fineTune === false ? [] : [planStage({ config, freeze, lora, int8, tokenShare }, job, settings)];
  if (stage)
    stages.push(
      planStage({ config, freeze: config.layers, int8, stage }, job, secondStage(given, !stage.fineTune)),
    );
  const needed = Math.max(masked?.bytes ?? 0, ...stages.map(({ bytes }) => bytes));
  const spareBytes = requireMemory(needed, settings.memory, control);

  const backend = await engine.backend();
  const kept = new Map([...encoderShapes(config), ...poolerShapes(config)]);
  const start = await pretrained.weights(new Map([...kept, ...(masked?.shapes ?? [])]));
  await masked?.run(start, backend, checkpoint);
  const weights = Object.fromEntries(Object.entries(start).filter(([name]) => kept.has(name)));
  const courses = [];
  for (const { run } of stages) courses.push(await run(weights, { backend, checkpoint, spareBytes }));

  const { parts, ...description } = toStored({ ...pretrained, weights, stage });
  const { validScores, training: last } = courses.pop()!;
  const training = { ...last, encoder: pretrained.name, freeze, lora, firstStage: courses[0]?.training };
  return {
    manifest: { kind: stage ? 'bert-bilstm' : `hf:${pretrained.name}`, ...description, training },
    parts,
    validScores,
  };
}

function checkFreeze({ layers, layerGroups }: EncoderConfig, { freeze, corpus }: Settings & Recipe): void {
  if (freeze > layers)
    throw new InputError('bad-option', `This model has only ${layers} layers.`, {
      remedy: 'Lower `freeze`.',
    });
  if (freeze === layers && corpus.length > 0)
    throw new InputError('bad-option', 'An encoder with every layer frozen learns nothing from a `corpus`.', {
      remedy: 'Lower `freeze`.',
    });
  if (freeze > 0 && freeze < layers && layerGroups < layers)
    throw new InputError(
      'bad-option',
      "This model's layers share their weights, so none can be frozen alone.",
      { remedy: 'Use `lora`.' },
    );
}
