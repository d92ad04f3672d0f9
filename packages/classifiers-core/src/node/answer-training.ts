import {
  note,
  shareable,
  type AnyExample,
  type EngineSettings,
  type RunControl,
  type StoredModel,
} from '@covtinet/core';
import { withCheckpoint } from '@covtinet/core/node';
import { crossPredict, type CrossPrediction } from '../cross-predict.js';
import { digestOf } from '../digest.js';
import { fitModel } from '../fit-model.js';
import { requireKind, settingsFor } from '../kind-table.js';
import { prepareTask } from '../prepare-task.js';
import { engineOf, importCatalog, type Catalog } from './catalog.js';
import { hashExamples } from './hash-examples.js';

type Data = { examples: AnyExample[]; valid?: AnyExample[] };
/** With `folds`, the answer is every example's out-of-fold probabilities, and no model. */
type Job = { options: { model: string }; engine: EngineSettings; folds?: number };

/** A job's examples come first, a slice at a time. */
export type TrainRequest = { part: keyof Data; slice: AnyExample[] } | Job;

/** Prediction threads then read one copy of the arrays. */
function share({ parts, members }: StoredModel): void {
  for (const array of Object.values(parts).flatMap((arrays) => Object.values(arrays)))
    array.data = shareable(array.data);
  members?.forEach(share);
}

async function train(catalog: Catalog, data: Data, job: Job, control: RunControl): Promise<StoredModel> {
  const kind = requireKind(catalog.kinds, job.options.model);
  const settings = settingsFor(kind, job.options);
  const task = prepareTask(data, settings, control);
  task.dataHash = hashExamples(data.examples);
  const identify = async (): Promise<object> => ({
    ...settings,
    data: task.dataHash,
    valid: data.valid && hashExamples(data.valid),
    ...(await kind.fingerprint?.(settings, control)),
  });
  if (settings.resume && !kind.resumable)
    note(control, `${settings.model} keeps no run to resume, so a new one starts.`);
  const engine = engineOf(catalog, job.engine);
  const model = await withCheckpoint(
    { ...(kind.resumable && settings), ...control },
    identify,
    (checkpoint) => fitModel(kind, task, settings, { ...control, engine, checkpoint }),
  );
  model.manifest.digest = digestOf(task);
  share(model);
  return model;
}

function crossValidate(
  catalog: Catalog,
  data: Data,
  job: Job,
  control: RunControl,
): Promise<CrossPrediction> {
  const kind = requireKind(catalog.kinds, job.options.model);
  const settings = settingsFor(kind, job.options);
  const task = prepareTask(data, { ...settings, validFraction: 0 }, control);
  return crossPredict(
    kind,
    task,
    settings,
    { ...control, engine: engineOf(catalog, job.engine) },
    job.folds!,
  );
}

let received: Data = { examples: [] };

export async function answerTraining(
  request: TrainRequest,
  catalogUrl: string,
  control: RunControl,
): Promise<StoredModel | CrossPrediction | undefined> {
  if ('slice' in request) return void (received[request.part] ??= []).push(...request.slice);
  const data = received;
  received = { examples: [] };
  return (request.folds ? crossValidate : train)(await importCatalog(catalogUrl), data, request, control);
}
