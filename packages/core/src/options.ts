import type { z } from 'zod';
import { InputError } from './errors.js';
import type { RunControl } from './progress.js';

/** Validates an options object and fills in its defaults. */
export function parseOptions<Schema extends z.ZodType>(schema: Schema, options: unknown): z.output<Schema> {
  const result = schema.safeParse(options ?? {});
  if (result.success) return result.data;
  throw new InputError('bad-option', `Bad option: ${describeIssues(result.error, (path) => `\`${path}\``)}.`);
}

/** Validates what a saved model says of itself. */
export function parseStored<Schema extends z.ZodType>(
  schema: Schema,
  stored: unknown,
  file?: string,
): z.output<Schema> {
  const result = schema.safeParse(stored);
  if (result.success) return result.data;
  throw new InputError('bad-model', `The model's settings are damaged: ${describeIssues(result.error)}.`, {
    file,
  });
}

/** An option that takes one item or a list of them, and is read as a list. */
export function oneOrMany<Item extends z.ZodType>(
  item: Item,
): z.ZodType<z.output<Item>[], z.input<Item> | z.input<Item>[]> {
  return item.array().or(item.transform((one) => [one]));
}

export function describeIssues(error: z.ZodError, name = (path: string): string => path): string {
  return error.issues
    .map(({ path, message }) => (path.length > 0 ? `${name(path.join('.'))}: ${message}` : message))
    .join('; ');
}

/** An option that is `undefined` must not hide a default that it is spread over. */
export function withoutUndefined<Options extends object>(options: Options): Options {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Options;
}

/** Parses the options of a long call, whose `signal` and `onProgress` a strict schema need not list. */
export function parseCall<Schema extends z.ZodType>(
  schema: Schema,
  options?: RunControl,
): { settings: z.output<Schema>; control: RunControl } {
  const { signal, onProgress, ...given } = options ?? {};
  return { settings: parseOptions(schema, withoutUndefined(given)), control: { signal, onProgress } };
}

/** The same options, with other defaults for some that have one. */
export function withDefaults<Shape extends z.ZodRawShape>(
  shape: Shape,
  defaults: { [Key in keyof Shape]?: z.output<Shape[Key]> },
): Shape {
  const changed = Object.entries(defaults).map(([key, value]) => {
    const option = shape[key] as z.ZodDefault<z.ZodType>;
    return [
      key,
      option
        .unwrap()
        .default(value)
        .meta({ ...option.meta(), usual: undefined }),
    ];
  });
  return { ...shape, ...Object.fromEntries(changed) };
}
