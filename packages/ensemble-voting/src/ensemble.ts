import {
  InputError,
  labelKey,
  parseOptions,
  parseStored,
  predictionOf,
  type Classifier,
  type Note,
  type ProgressEvent,
} from '@covtinet/core';
import { memberFolders, readManifest, writeModel } from '@covtinet/core/node';
import { z } from 'zod';
import { RULES, vote, voteOnEach } from './rules.js';

const schema = z.object({
  rule: z.enum(RULES).default('majority'),
  /** One for each member. They multiply votes and probabilities, and are the powers of a product. */
  weights: z.array(z.number().positive()).optional(),
});

export type EnsembleOptions = z.input<typeof schema>;

/** For each of the first member's labels, its place among each member's. */
function alignLabels(members: readonly Classifier[]): number[][] {
  const [first] = members;
  return members.map(({ labels, multiLabel }, member) => {
    const places = first.labels.map((label) => labels.map(labelKey).indexOf(labelKey(label)));
    if (places.includes(-1) || labels.length !== places.length) {
      throw new InputError(
        'bad-model',
        `The members have different labels: the first has ${first.labels.join(', ')}, and number ${member + 1} has ${labels.join(', ')}.`,
        {
          remedy: 'Train them on the same labels.',
        },
      );
    }
    if (!multiLabel !== !first.multiLabel)
      throw new InputError('bad-model', 'Some members give one label a text, and others several.');
    return places;
  });
}

/** A vote of classifiers of any kinds, as one `Classifier`. Saving it saves them, and disposing of it disposes of them. */
export function ensemble(members: readonly Classifier[], options?: EnsembleOptions): Classifier {
  const { rule, weights: given } = parseOptions(schema, options);
  if (members.length < 2) throw new InputError('bad-option', 'An ensemble needs two members or more.');
  if (given && given.length !== members.length)
    throw new InputError('bad-option', `There are ${members.length} members but ${given.length} weights.`);
  if (given && (rule === 'min' || rule === 'max'))
    throw new InputError('bad-option', `The ${rule} rule takes no weights.`);
  const weights = given ?? members.map(() => 1);
  const places = alignLabels(members);
  const [{ labels, backend, device, multiLabel: isMultiLabel }] = members;
  const thresholds = members.map(({ multiLabel }, member) =>
    places[member].map((place) => multiLabel?.thresholds[place] ?? 0.5),
  );
  const multiLabel = isMultiLabel && {
    thresholds: labels.map(() => 0.5),
    atLeastOne: members.every((member) => member.multiLabel!.atLeastOne),
  };
  const training = { rule, weights: given, members: members.map(({ kind }) => kind) };

  return {
    ...{ kind: 'ensemble', labels, multiLabel, training, backend, device },
    async predict(texts, control = {}) {
      // Members that remark on the same texts are heard once.
      const notes = new Map<string, Note>();
      const onProgress = (event: ProgressEvent): unknown =>
        event.type === 'note'
          ? notes.set(event.tally?.remark ?? event.message, event)
          : control.onProgress?.(event);
      const answers: number[][][] = [];
      for (const [index, member] of members.entries()) {
        const predictions = await member.predict(texts, { signal: control.signal, onProgress });
        answers.push(
          predictions.map(({ scores }) => places[index].map((place) => scores[member.labels[place]])),
        );
      }
      for (const event of notes.values()) control.onProgress?.(event);
      return texts.map((_, text) => {
        const rows = answers.map((answer) => answer[text]);
        return predictionOf(
          multiLabel ? voteOnEach(rule, rows, weights, thresholds) : vote(rule, rows, weights),
          { labels, multiLabel },
        );
      });
    },
    save(folder, rules) {
      const manifest = {
        kind: 'ensemble',
        labels: [...labels],
        multiLabel,
        training,
        settings: { rule, weights: given },
      };
      return writeModel(
        folder,
        { manifest: { ...manifest, preprocessing: {}, seed: 0, dataHash: '' }, parts: {}, members },
        rules,
      );
    },
    dispose: async () => void (await Promise.all(members.map((member) => member.dispose()))),
  };
}

/** Opens the models in `folders` with `load`, and makes them an ensemble. */
export async function ensembleOf(
  folders: readonly string[],
  load: (folder: string) => Promise<Classifier>,
  options?: EnsembleOptions,
): Promise<Classifier> {
  const members: Classifier[] = [];
  try {
    for (const folder of folders) members.push(await load(folder));
    return ensemble(members, options);
  } catch (error) {
    await Promise.all(members.map((member) => member.dispose()));
    throw error;
  }
}

/** Opens a saved ensemble. `load` opens one member. */
export async function loadEnsemble(
  folder: string,
  load: (folder: string) => Promise<Classifier>,
): Promise<Classifier> {
  const manifest = await readManifest(folder);
  return ensembleOf(memberFolders(folder, manifest), load, parseStored(schema, manifest.settings, folder));
}
