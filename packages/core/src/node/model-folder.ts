import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { NamedArrays } from '../arrays.js';
import type { Classifier } from '../classifier.js';
import { InputError } from '../errors.js';
import { describeIssues } from '../options.js';
import { explainFileError } from './file-errors.js';
import { checkOutput, writeAtomically, type OutputRules } from './output.js';
import { readSafetensors, writeSafetensors } from './safetensors.js';

const FORMAT = 'covtinet-model';
const FORMAT_VERSION = 1;
const MANIFEST = 'model.json';
const MAX_MANIFEST_BYTES = 64 * 2 ** 20;

const manifestSchema = z.object({
  kind: z.string(),
  labels: z.array(z.string()).min(2),
  multiLabel: z.object({ thresholds: z.array(z.number()), atLeastOne: z.boolean() }).optional(),
  preprocessing: z.record(z.string(), z.unknown()),
  settings: z.record(z.string(), z.unknown()),
  seed: z.number(),
  dataHash: z.string(),
  /** How training went. Nothing in it is needed to predict. */
  training: z.record(z.string(), z.unknown()).optional(),
});

const storedSchema = manifestSchema
  .extend({
    /** Names of the safetensors files, without the extension. They cannot lead out of the folder. */
    parts: z.array(z.string().regex(/^[\w-]+$/)),
    /** How many whole models lie in folders of their own within this one. */
    members: z.int().min(0).max(10_000).default(0),
  })
  .refine(
    ({ labels, multiLabel }) => (multiLabel?.thresholds ?? labels).length === labels.length,
    'each label needs one threshold',
  );

export type Manifest = z.output<typeof manifestSchema>;

export interface StoredModel {
  manifest: Manifest;
  parts: Record<string, NamedArrays>;
}

type Members = { members?: readonly Pick<Classifier, 'save'>[] };

type ModelOutputRules = Pick<OutputRules, 'force' | 'inputs'>;

const partFile = (part: string): string => `${part}.safetensors`;

export function memberFolders(folder: string, { members }: { members: number }): string[] {
  return Array.from({ length: members }, (_, index) => join(folder, `member-${index + 1}`));
}

/** Throws unless a model may be saved at `folder`. */
export function checkModelOutput(folder: string, rules: ModelOutputRules = {}): Promise<void> {
  return checkOutput(folder, { ...rules, folder: true, isOurs: holdsOnlyAModel });
}

async function holdsOnlyAModel(folder: string): Promise<boolean> {
  const manifest = await readManifest(folder);
  const ours = new Set([
    MANIFEST,
    '.DS_Store',
    ...manifest.parts.map(partFile),
    ...memberFolders('', manifest),
  ]);
  const inner = await Promise.all(memberFolders(folder, manifest).map(holdsOnlyAModel));
  return inner.every(Boolean) && (await readdir(folder)).every((name) => ours.has(name));
}

export async function writeModel(
  folder: string,
  { members = [], ...model }: StoredModel & Members,
  rules?: ModelOutputRules,
): Promise<void> {
  await checkModelOutput(folder, rules);
  await writeAtomically(folder, async (temporary) => {
    await mkdir(temporary);
    for (const [part, arrays] of Object.entries(model.parts)) {
      await writeSafetensors(join(temporary, partFile(part)), arrays);
    }
    for (const [index, path] of memberFolders(temporary, { members: members.length }).entries())
      await members[index].save(path);
    const stored = {
      format: FORMAT,
      version: FORMAT_VERSION,
      ...model.manifest,
      parts: Object.keys(model.parts),
      members: members.length || undefined,
    };
    await writeFile(join(temporary, MANIFEST), `${JSON.stringify(stored, null, 2)}\n`, { flush: true });
  });
}

export async function readManifest(folder: string): Promise<z.output<typeof storedSchema>> {
  const file = join(folder, MANIFEST);
  const refuse = (problem: string, remedy = 'Give a folder that `train` wrote.'): InputError =>
    new InputError('bad-model', problem, { file, remedy });
  let stored: { format?: unknown; version?: unknown } | null;
  try {
    if ((await stat(file)).size > MAX_MANIFEST_BYTES) throw refuse('This is too large to describe a model.');
    stored = JSON.parse(await readFile(file, 'utf8'));
  } catch (error) {
    throw error instanceof SyntaxError
      ? refuse('This file is truncated or damaged.', 'Copy the model again.')
      : explainFileError(error, file);
  }
  if (stored?.format !== FORMAT) throw refuse('This is not a CovTiNet model.');
  if (stored.version !== FORMAT_VERSION) {
    throw refuse(
      `This model has format version ${stored.version}, not ${FORMAT_VERSION}.`,
      'Upgrade CovTiNet.',
    );
  }
  const result = storedSchema.safeParse(stored);
  if (!result.success) throw refuse(`This file is damaged: ${describeIssues(result.error)}.`);
  return result.data;
}

/** Reads a model folder into memory that worker threads can share. Nothing in the folder is run. */
export async function readModel(folder: string): Promise<StoredModel> {
  const { parts, ...stored } = await readManifest(folder);
  const manifest = manifestSchema.parse(stored);
  const read = async (part: string): Promise<[string, NamedArrays]> => [
    part,
    (await readSafetensors(join(folder, partFile(part)), { shared: true })).arrays,
  ];
  return { manifest, parts: Object.fromEntries(await Promise.all(parts.map(read))) };
}
