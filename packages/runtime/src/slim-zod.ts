// Stands for `zod` in the entry for classic models. The scorers' schemas are written with zod's methods, which no
// bundler can drop, and which weigh 20 kB gzipped. This gives `zod/mini` the few that they use.
import * as mini from 'zod/mini';
import english from 'zod/v4/locales/en.js';

type Schema = mini.ZodMiniType;
type Check = mini.core.$ZodCheck<never>;

const checked = (schema: Schema, check: Check): Schema => chained(schema.check(check as never));
const isNumber = (schema: Schema): boolean => schema.def.type === 'number';

function chained(schema: Schema): Schema {
  const asObject = schema as mini.ZodMiniObject;
  return Object.defineProperties(
    schema,
    Object.getOwnPropertyDescriptors({
      min: (least: number) => checked(schema, (isNumber(schema) ? mini.gte : mini.minLength)(least)),
      max: (most: number) => checked(schema, (isNumber(schema) ? mini.lte : mini.maxLength)(most)),
      positive: () => checked(schema, mini.gt(0)),
      nonnegative: () => checked(schema, mini.gte(0)),
      regex: (pattern: RegExp) => checked(schema, mini.regex(pattern)),
      refine: (test: () => boolean, message: string) => checked(schema, mini.refine(test, message)),
      optional: () => chained(mini.optional(schema)),
      default: (value: unknown) => chained(mini._default(schema, value)),
      extend: (shape: mini.core.$ZodShape) => chained(mini.extend(asObject, shape)),
      catchall: (rest: Schema) => chained(mini.catchall(asObject, rest)),
      describe: () => schema,
      meta: () => schema,
      // The language is given with each call, since zod's own setting is shared with the host program.
      safeParse: (value: unknown) => mini.safeParse(schema, value, { error: english().localeError }),
    }),
  );
}

const chaining =
  <Arguments extends unknown[]>(make: (...given: Arguments) => Schema) =>
  (...given: Arguments): Schema =>
    chained(make(...given));

export const z = {
  array: chaining(mini.array),
  boolean: chaining(mini.boolean),
  enum: chaining(mini.enum),
  int: chaining(mini.int),
  number: chaining(mini.number),
  object: chaining(mini.object),
  record: chaining(mini.record),
  strictObject: chaining(mini.strictObject),
  string: chaining(mini.string),
  tuple: chaining(mini.tuple),
  union: chaining(mini.union),
  unknown: chaining(mini.unknown),
};
