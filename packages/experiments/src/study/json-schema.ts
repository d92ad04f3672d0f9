import { KINDS } from '@covtinet/classify/catalog';
import { z } from 'zod';
import { RESERVED } from './plan.js';
import { classifier, studySchema } from './schema.js';

/** Defaults differ from model to model, and the others serve flags and are no keywords of JSON Schema. */
const LEFT_OUT = ['default', 'usual', 'placeholder', 'repeatable', 'libraryOnly'];

/** The JSON Schema of a study file, for editors. It offers every family's options on any classifier. */
export async function studyJsonSchema(): Promise<object> {
  const options = KINDS.toReversed()
    .flatMap(({ options: { shape } }) => Object.entries(shape))
    .filter(([key]) => !Object.hasOwn(RESERVED, key));
  const classifiers = z.array(z.strictObject({ ...Object.fromEntries(options), ...classifier.shape }));
  return z.toJSONSchema(studySchema.extend({ classifiers }), {
    io: 'input',
    target: 'draft-7',
    unrepresentable: 'any',
    override: ({ jsonSchema }) => LEFT_OUT.forEach((key) => delete jsonSchema[key]),
  });
}
