// A sentence-transformers model lists its modules in modules.json, and keeps each one's files in a folder.
import { describeIssues, InputError, type RunControl } from '@covtinet/core';
import type { Weights } from '@covtinet/tensor';
import { posix } from 'node:path';
import { z } from 'zod';
import { encoderShapes } from '../encoder/encoder.js';
import type { SentenceModel } from '../sentence/open-sentence-model.js';
import { toPacked } from '../sentence/packed-encoder.js';
import {
  ACTIVATIONS,
  POOLINGS,
  type SentenceModules,
  type SentenceStep,
} from '../sentence/sentence-graph.js';
import { readCheckpoint, usualMaxLength } from './open-checkpoint.js';
import { readWeights } from './read-weights.js';
import { openSource, parseFile, requireFile, within, type Source } from './source.js';

const keysOf = <Table extends object>(table: Table): (keyof Table & string)[] =>
  Object.keys(table) as (keyof Table & string)[];
/** A Python class, whose package has changed between releases. */
const className = z.string().transform((path) => path.split('.').at(-1)!);

/** In older files, each way of pooling has a switch. */
const SWITCHES = {
  pooling_mode_cls_token: 'cls',
  pooling_mode_max_tokens: 'max',
  pooling_mode_mean_tokens: 'mean',
  pooling_mode_mean_sqrt_len_tokens: 'mean_sqrt_len_tokens',
  pooling_mode_weightedmean_tokens: 'weightedmean',
  pooling_mode_lasttoken: 'lasttoken',
};

const modulesSchema = z.array(z.object({ path: z.string(), type: className }));
const poolingSchema = z
  .looseObject({ pooling_mode: z.union([z.string(), z.array(z.string())]).optional() })
  .transform((json) => {
    const switched = keysOf(SWITCHES).flatMap((name) => (json[name] ? SWITCHES[name] : []));
    return {
      modes: [json.pooling_mode ?? (switched.length > 0 ? switched : 'mean')].flat(),
      poolsPrompt: json.include_prompt !== false,
    };
  })
  .pipe(z.object({ modes: z.array(z.enum(keysOf(POOLINGS))).min(1), poolsPrompt: z.boolean() }));
/** Variants that would load without complaint, and compute something else. */
const stepSchema = z.object({
  module_input_name: z.literal('sentence_embedding').optional(),
  module_output_name: z.literal('sentence_embedding').nullish(),
  use_residual: z.literal(false).optional(),
});
const denseSchema = stepSchema.extend({
  out_features: z
    .int()
    .min(1)
    .max(2 ** 16),
  bias: z.boolean().default(true),
  activation_function: className.pipe(z.enum(keysOf(ACTIVATIONS))).default('Tanh'),
});
const readingSchema = z.object({
  max_seq_length: z.int().min(3).nullish(),
  do_lower_case: z.boolean().default(false),
});
const modelSchema = z.object({
  prompts: z.record(z.string(), z.string().nullable()).nullish(),
  default_prompt_name: z.string().nullish(),
  truncate_dim: z.null().optional(),
});

const unsupported = (source: Source, what: string): InputError =>
  new InputError('bad-model', `${what} not supported.`, { file: source.name });

/** A missing file gives the defaults. */
async function readSettings<Schema extends z.ZodType>(
  source: Source,
  file: string,
  schema: Schema,
): Promise<z.output<Schema>> {
  const json = source.has(file)
    ? await parseFile(source, file, (bytes) => JSON.parse(new TextDecoder().decode(bytes)))
    : {};
  const { data, error } = schema.safeParse(json);
  if (error) throw unsupported(source, `These settings of ${file} (${describeIssues(error)}) are`);
  return data;
}

/** Without modules.json, a text's vector is the mean of its top states, as in sentence-transformers. */
export async function readSentenceModel(
  reference: string,
  options: { maxLength?: number },
  control: RunControl,
): Promise<SentenceModel> {
  const root = await openSource(reference, control);
  const [first, second, ...later] = root.has('modules.json')
    ? await readSettings(root, 'modules.json', modulesSchema)
    : [];
  if (first && (first.type !== 'Transformer' || second?.type !== 'Pooling'))
    throw unsupported(root, 'A model that does not start with a Transformer and a Pooling module is');
  const checkpoint = await readCheckpoint(within(root, first?.path ?? ''), control, { asInPython: true });
  const { source, config, tokenizer } = checkpoint;
  const reading = await readSettings(source, 'sentence_bert_config.json', readingSchema);
  const maxLength = await usualMaxLength(checkpoint, options.maxLength, reading.max_seq_length ?? undefined);
  const { prompts, default_prompt_name: promptName } = await readSettings(
    root,
    'config_sentence_transformers.json',
    modelSchema,
  );
  const prompt = prompts?.[promptName ?? ''] ?? '';
  const poolingFile = second && posix.join(second.path, 'config.json');
  if (poolingFile) requireFile(root, poolingFile);
  const { modes, poolsPrompt } = poolingFile
    ? await readSettings(root, poolingFile, poolingSchema)
    : poolingSchema.parse({});
  if (prompt && !poolsPrompt) throw unsupported(root, 'Pooling that leaves out the prompt is');

  const steps = await readSteps(root, later, modes.length * config.width);
  const weights = await readWeights(source, config.family.prefix, encoderShapes(config), new Map());
  await root.complete?.();
  const encoder = toPacked({ name: root.name, config, spec: tokenizer.spec, weights });
  return { encoder, pooling: modes, ...steps, maxLength, prompt, isLowerCased: reading.do_lower_case };
}

async function readSteps(
  root: Source,
  modules: z.output<typeof modulesSchema>,
  pooledSize: number,
): Promise<Pick<SentenceModules, 'steps'> & { weights: Weights; size: number }> {
  const steps: SentenceStep[] = [];
  const weights: Weights = {};
  let size = pooledSize;
  for (const [index, { type, path }] of modules.entries()) {
    const source = within(root, path);
    if (type === 'Normalize') {
      await readSettings(source, 'config.json', stepSchema);
      steps.push({ type });
    } else if (type === 'Dense') {
      const {
        out_features: outputs,
        bias: hasBias,
        activation_function: activation,
      } = await readSettings(source, 'config.json', denseSchema);
      const prefix = `step${index}`;
      const name = `${prefix}.linear`;
      const shapes = new Map([[`${name}.weight`, [outputs, size]]]);
      if (hasBias) shapes.set(`${name}.bias`, [outputs]);
      Object.assign(weights, await readWeights(source, prefix, shapes, new Map()));
      steps.push({ type, name, outputs, hasBias, activation });
      size = outputs;
    } else if (type !== 'Dropout') throw unsupported(root, `The module ${type} is`);
  }
  return { steps, weights, size };
}
