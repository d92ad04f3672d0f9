import { InputError, parseOptions, withoutUndefined } from '@covtinet/core';
import type { AnyKind, AnySettings } from './kind.js';

export function findKind<Kind extends { name: string }>(
  kinds: readonly Kind[],
  model: unknown,
): Kind | undefined {
  const [prefix] = /^[^:]+:(?=.)/.exec(String(model)) ?? [];
  return kinds.find(({ name }) => (prefix ? name.startsWith(prefix) : name === model));
}

export function requireKind(kinds: readonly AnyKind[], model: unknown): AnyKind {
  const kind = findKind(kinds, model);
  if (kind) return kind;
  const names = kinds.map(({ name }) => name).join(', ');
  throw new InputError('bad-option', `There is no model "${model}". The models are: ${names}.`);
}

/** The names of the kinds that take an option. */
export function kindsTaking(kinds: readonly AnyKind[], option: string): string[] {
  return kinds.filter(({ options }) => Object.hasOwn(options.shape, option)).map(({ name }) => name);
}

/** Checks options against a kind, and fills in its defaults. An option that it would not use is refused. */
export function settingsFor(
  kind: AnyKind,
  options: { model?: string; [option: string]: unknown },
  others: readonly AnyKind[] = [],
): AnySettings {
  const { model = kind.name, ...given } = withoutUndefined(options);
  for (const option of Object.keys(given).filter((key) => !Object.hasOwn(kind.options.shape, key))) {
    const takers = kindsTaking(others, option);
    throw takers.length === 0
      ? new InputError('bad-option', `There is no option \`${option}\`.`)
      : new InputError('bad-option', `${model} takes no \`${option}\`.`, {
          remedy: `It is an option of ${takers.join(', ')}.`,
        });
  }
  const settings = { ...parseOptions(kind.options, given), model } as AnySettings;
  for (const [option, reason] of Object.entries(kind.unused?.(settings) ?? {})) {
    const isEmptyList = Array.isArray(given[option]) && given[option].length === 0;
    if (reason && option in given && !isEmptyList)
      throw new InputError('bad-option', `\`${option}\` would do nothing, since ${reason}.`, {
        remedy: 'Leave it out.',
      });
  }
  return settings;
}

/** Of some settings, those that `kind` takes. */
export function takenBy(kind: AnyKind, settings: object): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(settings).filter(([key]) => Object.hasOwn(kind.options.shape, key)),
  );
}
