import {
  InputError,
  note,
  parseCall,
  parseOptions,
  predictionOf,
  predictionOptions,
  predictOptions,
  refinePrediction,
  type Classifier,
  type EngineSettings,
  type OpenPrediction,
  type Prediction,
  type PredictionOptions,
  type PredictOptions,
  type RunControl,
  type StoredModel,
} from '@covtinet/core';
import { readModel, TextPool, Thread, writeModel } from '@covtinet/core/node';
import type { AnyKind } from '../kind.js';
import { requireKind } from '../kind-table.js';
import type { Served } from './answer-texts.js';
import type { Catalog } from './catalog.js';
import { MODEL_SCRIPT, prestartModelThread } from './model-thread.js';

export type LoadOptions = PredictionOptions & RunControl;

/** The kinds that do a model's scoring: its own, or its members'. */
function scoringKinds(catalog: Catalog, { manifest, members }: StoredModel): AnyKind[] {
  const own = requireKind(catalog.kinds, manifest.kind);
  return members ? members.flatMap((member) => scoringKinds(catalog, member)) : [own];
}

/** Settles the device. This must be done on the main thread, before a worker opens the back end. */
export async function settleEngine(
  catalog: Catalog,
  kinds: AnyKind[],
  options: PredictionOptions,
  control: RunControl,
): Promise<EngineSettings> {
  if (kinds.some(({ usesBackend }) => usesBackend)) {
    const engine = await (await catalog.backends!()).chooseEngine(options);
    // Threads on a GPU inherit a lock from this one, which a thread that was started ahead may lack.
    if (engine.device !== 'cpu') Thread.dropSpares();
    return engine;
  }
  const settings = parseOptions(predictionOptions, options);
  if (settings.int8)
    throw new InputError(
      'bad-option',
      '`int8` is for networks and transformers, and this model has neither.',
    );
  if (settings.backend !== 'onnx' || !['auto', 'cpu'].includes(settings.device))
    note(control, 'This model has no network, so it runs on the CPU with no back end.');
  return { ...settings, device: 'cpu' };
}

/** The `Classifier` of a model in memory, which predicts on worker threads. */
export function storedClassifier<Label extends string>(
  catalog: Catalog,
  model: StoredModel,
  engine: EngineSettings,
): Classifier<Label> {
  const { kind, labels, multiLabel, training, digest } = model.manifest;
  const kinds = scoringKinds(catalog, model);
  const limits = kinds.map(({ serving }) => ({
    chunkCharacters: serving?.chunkCharacters,
    maxWorkers: (engine.int8 ? serving?.maxInt8Workers : undefined) ?? serving?.maxWorkers,
  }));
  const least = (limit: 'chunkCharacters' | 'maxWorkers'): number | undefined =>
    limits.flatMap((own) => own[limit] ?? []).sort((a, b) => a - b)[0];
  const usesBackend = kinds.some((one) => one.usesBackend);
  const device = usesBackend ? engine.device : 'cpu';
  const plan = {
    script: MODEL_SCRIPT,
    stage: 'Predicting',
    chunkCharacters: least('chunkCharacters'),
    maxWorkers: device === 'cpu' ? least('maxWorkers') : 1,
  };
  const served: Served = { catalog: catalog.url.href, model, engine };
  const pool = new TextPool(
    plan,
    served,
    (values) => {
      const familiarity = values[labels.length];
      return predictionOf(
        values.subarray(0, labels.length),
        model.manifest,
        Number.isNaN(familiarity) ? undefined : familiarity,
      );
    },
    engine.threads,
  );
  function predict(
    texts: readonly string[],
    options?: PredictOptions & { abstain?: undefined },
  ): Promise<Prediction<Label>[]>;
  function predict(texts: readonly string[], options?: PredictOptions): Promise<OpenPrediction<Label>[]>;
  async function predict(texts: readonly string[], options?: PredictOptions): Promise<OpenPrediction[]> {
    const { settings, control } = parseCall(predictOptions, options);
    return (await pool.run(texts, control)).map((prediction) => refinePrediction(prediction, settings));
  }
  return {
    kind,
    labels: Object.freeze([...labels] as Label[]),
    multiLabel,
    training,
    digest,
    backend: usesBackend ? engine.backend : 'js',
    device,
    predict,
    save: (folder, rules) => writeModel(folder, model, rules),
    dispose: () => pool.dispose(),
    [Symbol.asyncDispose]: () => pool.dispose(),
  };
}

/**
 * Opens the model that `read` gives: by default, the one saved in the folder `source`. It makes one prediction, so
 * that a damaged model fails now and not later.
 */
export async function loadModel<Label extends string>(
  catalog: Catalog,
  source: string,
  options?: LoadOptions,
  read: (source: string, control: RunControl) => Promise<StoredModel> = (folder) => readModel(folder),
): Promise<Classifier<Label>> {
  const { settings, control } = parseCall(predictionOptions.strict(), options);
  prestartModelThread(catalog.url.href);
  const model = await read(source, control);
  let kinds: AnyKind[];
  try {
    kinds = scoringKinds(catalog, model);
  } catch (error) {
    throw new InputError('bad-model', (error as InputError).problem, {
      file: source,
      remedy: 'Upgrade CovTiNet.',
    });
  }
  const classifier = storedClassifier<Label>(
    catalog,
    model,
    await settleEngine(catalog, kinds, settings, control),
  );
  try {
    await classifier.predict([''], { signal: control.signal });
  } catch (error) {
    await classifier.dispose();
    if (!(error instanceof InputError) || error.code === 'unavailable') throw error;
    throw new InputError(error.code, error.problem, { file: source, remedy: 'Copy the model again.' });
  }
  // The CPU goes without saying, unless something else was asked for.
  if (
    classifier.backend !== 'js' &&
    (classifier.device !== 'cpu' || !['auto', 'cpu'].includes(settings.device))
  )
    note(control, `Predicting with ${classifier.backend} on ${classifier.device}.`);
  return classifier;
}
