import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { NamedArrays } from '../arrays.js';
import type { Classifier } from '../classifier.js';
import { InputError } from '../errors.js';
import { describeIssues } from '../options.js';
import { safetensorsBytes } from '../safetensors.js';
import {
  fitsLabels,
  FORMAT_VERSION,
  manifestSchema,
  MAX_MEMBERS,
  MAX_NESTING,
  partName,
  type StoredModel,
} from '../stored-model.js';
import { readBundle } from './bundle-file.js';
import { checksumOf, sealJson, isSealBroken } from './checksum.js';
import { explainFileError } from './file-errors.js';
import { lockPath } from './lock.js';
import { fromFormat1 } from './model-migrations.js';
import { checkOutput, writeAtomically, type OutputRules } from './output.js';
import { readSafetensors } from './safetensors.js';

const FORMAT = 'covtinet-model';
const MANIFEST = 'model.json';
const MAX_MANIFEST_BYTES = 64 * 2 ** 20;

const storedSchema = manifestSchema
  .extend({
    /** Names of the safetensors files, without the extension. */
    parts: z.array(partName),
    /** Part → the checksum of its file. */
    checksums: z.record(z.string(), z.string()).optional(),
    /** How many whole models lie in folders of their own within this one. */
    members: z.int().min(0).max(MAX_MEMBERS).default(0),
  })
  .refine(fitsLabels, 'a list of numbers does not fit the labels');

type Member = StoredModel | Pick<Classifier, 'save'>;
type Writable = Omit<StoredModel, 'members'> & { members?: readonly Member[] };
type ModelOutputRules = Pick<OutputRules, 'force' | 'inputs'>;

const partFile = (part: string): string => `${part}.safetensors`;

const altered = (file: string): InputError =>
  new InputError('bad-model', 'This file is truncated or damaged: it does not match its checksum.', {
    file,
    remedy: 'Copy the model again.',
  });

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

export async function writeModel(folder: string, model: Writable, rules?: ModelOutputRules): Promise<void> {
  using _lock = await lockPath(folder, 'saving');
  await checkModelOutput(folder, rules);
  await writeAtomically(folder, (temporary) => writeFiles(temporary, model));
}

async function writeFiles(folder: string, { manifest, parts, members = [] }: Writable): Promise<void> {
  await mkdir(folder);
  const checksums: Record<string, string> = {};
  for (const [part, arrays] of Object.entries(parts)) {
    const bytes = safetensorsBytes(arrays);
    [checksums[part]] = await Promise.all([
      checksumOf(bytes),
      writeFile(join(folder, partFile(part)), bytes, { flush: true }),
    ]);
  }
  for (const [index, path] of memberFolders(folder, { members: members.length }).entries()) {
    const member = members[index];
    await ('save' in member ? member.save(path) : writeFiles(path, member));
  }
  const stored = {
    format: FORMAT,
    version: FORMAT_VERSION,
    ...manifest,
    parts: Object.keys(parts),
    checksums,
    members: members.length || undefined,
  };
  await writeFile(join(folder, MANIFEST), sealJson(stored), { flush: true });
}

export async function readManifest(folder: string): Promise<z.output<typeof storedSchema>> {
  const file = join(folder, MANIFEST);
  const refuse = (problem: string, remedy = 'Give a folder that `train` wrote.'): InputError =>
    new InputError('bad-model', problem, { file, remedy });
  let bytes: Buffer;
  let stored: Record<string, unknown> | null;
  try {
    if ((await stat(file)).size > MAX_MANIFEST_BYTES) throw refuse('This is too large to describe a model.');
    bytes = await readFile(file);
    stored = JSON.parse(bytes.toString());
  } catch (error) {
    throw error instanceof SyntaxError
      ? refuse('This file is truncated or damaged.', 'Copy the model again.')
      : explainFileError(error, file);
  }
  if (stored?.format !== FORMAT) throw refuse('This is not a CovTiNet model.');
  if (stored.version !== 1 && stored.version !== FORMAT_VERSION)
    throw refuse(
      `This model has format version ${stored.version}, not ${FORMAT_VERSION}.`,
      'Upgrade CovTiNet.',
    );
  const isFormat1 = stored.version === 1 && !stored.checksums;
  if (!isFormat1 && isSealBroken(bytes)) throw altered(file);
  const result = storedSchema.safeParse(isFormat1 ? fromFormat1(stored) : stored);
  if (!result.success) throw refuse(`This file is damaged: ${describeIssues(result.error)}.`);
  return result.data;
}

/** Reads a model folder or a bundle into memory that worker threads can share. Nothing in it is run. */
export async function readModel(path: string): Promise<StoredModel> {
  const facts = await stat(path).catch(() => undefined);
  return facts?.isFile() ? readBundle(path) : readFolder(path, 0);
}

async function readFolder(folder: string, nesting: number): Promise<StoredModel> {
  if (nesting > MAX_NESTING)
    throw new InputError('too-large', `Ensembles may be nested ${MAX_NESTING} deep at most.`, {
      file: folder,
    });
  const { parts, checksums, members, ...manifest } = await readManifest(folder);
  const read = async (part: string): Promise<[string, NamedArrays]> => {
    const file = join(folder, partFile(part));
    const { arrays, bytes } = await readSafetensors(file, { shared: true });
    if (checksums && checksums[part] !== (await checksumOf(bytes))) throw altered(file);
    return [part, arrays];
  };
  const model: StoredModel = { manifest, parts: Object.fromEntries(await Promise.all(parts.map(read))) };
  for (const path of memberFolders(folder, { members }))
    (model.members ??= []).push(await readFolder(path, nesting + 1));
  return model;
}
