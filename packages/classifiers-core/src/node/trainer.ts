import {
  InputError,
  withoutUndefined,
  type AnyExample,
  type Classifier,
  type EngineSettings,
  type RunControl,
  type StoredModel,
} from '@covtinet/core';
import { Thread } from '@covtinet/core/node';
import type { CrossPrediction } from '../cross-predict.js';
import type { AnyKind, AnySettings } from '../kind.js';
import { requireKind, settingsFor } from '../kind-table.js';
import type { Catalog } from './catalog.js';
import { MODEL_SCRIPT, prestartModelThread } from './model-thread.js';
import { settleEngine, storedClassifier } from './stored-classifier.js';
import type { TrainRequest } from './answer-training.js';

/** Copying this much to the thread holds the event loop for a few milliseconds. */
const SLICE_EXAMPLES = 4000;
const SLICE_CHARACTERS = 2_000_000;
/** A thread that has trained on more examples than these holds too much memory to be kept. */
const MOST_EXAMPLES_TO_REUSE = 20_000;
const FIELDS = ['text', 'label', 'labels', 'sampleWeight', 'softLabels'] as const;

export type AnyTrainOptions = RunControl & { model?: string; valid?: readonly AnyExample[] };

/** The kind that options name, and its settings. It throws if they are wrong, so call it before any long work. */
export function checkTrainOptions(
  { kinds }: Catalog,
  options: AnyTrainOptions,
): { kind: AnyKind; settings: AnySettings } {
  const kind = requireKind(kinds, options.model ?? kinds[0].name);
  if (options.valid && (options as Partial<AnySettings>).validFraction)
    throw new InputError('bad-option', 'Give `valid` or `validFraction`, not both.');
  const given = { ...options, valid: undefined, signal: undefined, onProgress: undefined };
  return { kind, settings: settingsFor(kind, given, kinds) };
}

/** Only the fields that training reads, since an example's others may be large or impossible to copy. */
function* slicesOf(examples: readonly AnyExample[]): Generator<AnyExample[]> {
  if (!Array.isArray(examples))
    throw new InputError('bad-data', 'Examples must be a list of { text, label } or { text, labels }.');
  let slice: AnyExample[] = [];
  let characters = 0;
  for (const example of examples) {
    const fields: Record<string, unknown> = {};
    for (const field of FIELDS) if (example?.[field] !== undefined) fields[field] = example[field];
    slice.push(fields as unknown as AnyExample);
    characters += example?.text?.length ?? 0;
    if (slice.length < SLICE_EXAMPLES && characters < SLICE_CHARACTERS) continue;
    yield slice;
    slice = [];
    characters = 0;
  }
  yield slice;
}

/** An option's value as a thread can take it. An instance of a class, such as `WordVectors`, says how by its `toShared`. */
async function transferable(value: unknown): Promise<unknown> {
  if (Array.isArray(value)) return Promise.all(value.map(transferable));
  return (value as { toShared?(): Promise<unknown> }).toShared?.() ?? value;
}

/** Fits on a thread of its own, so that the caller's event loop stays free. */
async function runJob<Result>(
  catalog: Catalog,
  examples: readonly AnyExample[],
  options: AnyTrainOptions,
  folds?: number,
): Promise<{ result: Result; engine: EngineSettings }> {
  const { kind, settings } = checkTrainOptions(catalog, options);
  const { valid, signal, onProgress, ...given } = withoutUndefined(options);
  const control = { signal, onProgress };
  prestartModelThread(catalog.url.href);
  const engine = await settleEngine(catalog, [kind], settings, control);
  const thread = Thread.take<TrainRequest, Result>(MODEL_SCRIPT, { catalog: catalog.url.href });
  const disposable = !kind.usesBackend && !kind.resumable;
  let isReusable = false;
  try {
    const send = async (part: 'examples' | 'valid', list: readonly AnyExample[]): Promise<void> => {
      for (const slice of slicesOf(list)) await thread.ask({ part, slice }, { signal, disposable: true });
    };
    await send('examples', examples);
    if (valid) await send('valid', valid);
    const sent: { model: string; [option: string]: unknown } = { model: settings.model };
    for (const [option, value] of Object.entries(given)) sent[option] = await transferable(value);
    const result = await thread.ask({ options: sent, engine, folds }, { ...control, disposable });
    isReusable = disposable && examples.length <= MOST_EXAMPLES_TO_REUSE;
    return { result, engine };
  } finally {
    if (isReusable) thread.release();
    else await thread.close();
  }
}

/** Trains one of a catalog's kinds. */
export async function trainModel<Label extends string>(
  catalog: Catalog,
  examples: readonly AnyExample<Label>[],
  options: AnyTrainOptions = {},
): Promise<Classifier<Label>> {
  const { result, engine } = await runJob<StoredModel>(catalog, examples, options);
  return storedClassifier(catalog, result, engine);
}

/** The out-of-fold probabilities of every example that has a text, a label and some weight, in order. */
export async function crossPredictWith(
  catalog: Catalog,
  examples: readonly AnyExample[],
  options: Omit<AnyTrainOptions, 'valid'>,
  folds: number,
): Promise<CrossPrediction> {
  return (await runJob<CrossPrediction>(catalog, examples, options, folds)).result;
}
