import type { z } from 'zod';
import { InputError } from './errors.js';

/** Validates an options object and fills in its defaults. */
export function parseOptions<Schema extends z.ZodType>(schema: Schema, options: unknown): z.output<Schema> {
  const result = schema.safeParse(options ?? {});
  if (result.success) return result.data;
  throw new InputError('bad-option', `Bad option: ${describeIssues(result.error)}.`);
}

export function describeIssues(error: z.ZodError): string {
  return error.issues
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
    .join('; ');
}
