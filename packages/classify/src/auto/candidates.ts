import {
  settingsFor,
  sharedOptions,
  takenBy,
  type AnyKind,
  type AnySettings,
  type Task,
} from '@covtinet/classifiers-core';
import { InputError, withoutUndefined } from '@covtinet/core';

export type AutoSettings = AnySettings & {
  timeBudget: number;
  encoder?: string;
  vectors?: unknown[];
  corpus?: unknown[];
  embeddings?: unknown[];
  input?: string;
};

export interface Candidate {
  kind: AnyKind;
  /** Its settings, with `more` beside what the user gave. */
  settings(more?: object): AnySettings;
}

/** These serve one candidate, or the search itself, and leave the others in the running. */
const SERVED = { vectors: 'covtinet', corpus: 'covtinet', encoder: 'encoder', timeBudget: undefined };

/** The candidates that take every option that was given, by name. */
export function narrow(
  kinds: Record<string, AnyKind>,
  task: Task,
  settings: AutoSettings,
): Map<string, Candidate> {
  const given: Record<string, unknown> = withoutUndefined({ ...settings, model: undefined });
  const narrowing = Object.keys(given).filter((key) => !(key in sharedOptions.shape || key in SERVED));
  const candidates = new Map<string, Candidate>();
  for (const [name, kind] of Object.entries(kinds)) {
    if (!narrowing.every((key) => key in kind.options.shape) || (task.train.soft && !kind.softLabels))
      continue;
    if (name === 'encoder' && settings.encoder === 'none') continue;
    const others = Object.entries(SERVED).filter(([, served]) => served !== name);
    const own = takenBy(kind, { ...given, ...Object.fromEntries(others.map(([key]) => [key, undefined])) });
    // Where nothing else takes them, word vectors are a linear model's features.
    if (given.vectors && given.features) own.vectors = given.vectors;
    const candidate = {
      kind,
      settings: (more = {}) => settingsFor(kind, { ...more, ...withoutUndefined(own) }),
    };
    candidate.settings();
    candidates.set(name, candidate);
  }
  const unserved = Object.entries(SERVED).flatMap(([key, served]) =>
    served &&
    given[key] &&
    given[key] !== 'none' &&
    !candidates.has(served) &&
    !(key === 'vectors' && given.features)
      ? [key]
      : [],
  );
  if (candidates.size > 0 && unserved.length === 0) return candidates;
  const names = [...narrowing, ...unserved].map((key) => `\`${key}\``).join(', ');
  throw new InputError('bad-option', `No model that auto tries takes all of ${names}.`, {
    remedy: 'Leave some out, or name a `model`.',
  });
}
