import type { z } from 'zod';
import { InputError } from './errors.js';

/** Validates an options object and fills in its defaults. */
export function parseOptions<Schema extends z.ZodType>(schema: Schema, options: unknown): z.output<Schema> {
  const result = schema.safeParse(options ?? {});
  if (result.success) return result.data;
  throw new InputError('bad-option', `Bad option: ${describeIssues(result.error)}.`);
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

export function describeIssues(error: z.ZodError): string {
  return error.issues
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
    .join('; ');
}

/** An option that is `undefined` must not hide a default that it is spread over. */
export function withoutUndefined<Options extends object>(options: Options): Options {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Options;
}
