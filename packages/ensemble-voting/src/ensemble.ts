import {
  parseCall,
  parseOptions,
  parseStored,
  predictionOf,
  predictOptions,
  refinePrediction,
  type Classifier,
  type Note,
  type OpenPrediction,
  type Prediction,
  type PredictOptions,
  type ProgressEvent,
} from '@covtinet/core';
import { memberFolders, readManifest, writeModel } from '@covtinet/core/node';
import { ballotOf, voteOptions, type EnsembleOptions } from './ballot.js';

/** A vote of classifiers that are open, as one `Classifier`. Saving it saves them, and disposing of it disposes of them. */
export function ensemble<Label extends string>(
  members: readonly Classifier<Label>[],
  options?: EnsembleOptions,
): Classifier<Label> {
  const { description, count } = ballotOf(members, parseOptions(voteOptions, options));
  const { kind, labels, multiLabel, training } = description;

  function predict(
    texts: readonly string[],
    options?: PredictOptions & { abstain?: undefined },
  ): Promise<Prediction<Label>[]>;
  function predict(texts: readonly string[], options?: PredictOptions): Promise<OpenPrediction<Label>[]>;
  async function predict(texts: readonly string[], call?: PredictOptions): Promise<OpenPrediction[]> {
    const { settings, control } = parseCall(predictOptions, call);
    // Members that remark on the same texts are heard once.
    const notes = new Map<string, Note>();
    const onProgress = (event: ProgressEvent): unknown =>
      event.type === 'note'
        ? notes.set(event.tally?.remark ?? event.message, event)
        : control.onProgress?.(event);
    const answers = await Array.fromAsync(members, (member) =>
      member.predict(texts, { signal: control.signal, onProgress }),
    );
    for (const event of notes.values()) control.onProgress?.(event);
    return texts.map((_, text) => {
      const own = answers.map((answer) => answer[text]);
      const scores = count(
        own.map(({ scores }, member) => members[member].labels.map((label) => scores[label])),
      );
      const familiarity = own.find((answer) => answer.familiarity !== undefined)?.familiarity;
      return refinePrediction(predictionOf(scores, description, familiarity), settings);
    });
  }

  const dispose = async (): Promise<void> =>
    void (await Promise.all(members.map((member) => member.dispose())));
  const manifest = { ...description, preprocessing: {}, seed: 0, dataHash: '' };
  return {
    kind,
    labels: labels as Label[],
    multiLabel,
    training,
    backend: members[0].backend,
    device: members[0].device,
    predict,
    save: (folder, rules) => writeModel(folder, { manifest, parts: {}, members }, rules),
    dispose,
    [Symbol.asyncDispose]: dispose,
  };
}

/** Opens a saved vote. `load` opens one member. */
export async function loadEnsemble(
  folder: string,
  load: (folder: string) => Promise<Classifier>,
): Promise<Classifier> {
  const manifest = await readManifest(folder);
  // A blend that `auto` made has a calibration of its own, which only the ensemble kind applies.
  if (manifest.calibration) return load(folder);
  await using opened = new AsyncDisposableStack();
  const members = await Array.fromAsync(memberFolders(folder, manifest), async (path) =>
    opened.use(await load(path)),
  );
  const whole = ensemble(members, parseStored(voteOptions, manifest.settings, folder));
  opened.move();
  return whole;
}
