import { InputError, type RunControl } from '@covtinet/core';
import { damaged, explainFileError } from '@covtinet/core/node';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import type { ByteFile } from './byte-file.js';

/** The files of a pretrained model. */
export interface Source {
  /** The hub id, or the folder's own name. */
  name: string;
  /** What changes when the files do. */
  version: string;
  has(file: string): boolean;
  /** Where the file lies on this machine, once it has been fetched. */
  path(file: string): Promise<string>;
  /** A file of which only the parts that are read need be fetched. */
  parts?(file: string): Promise<ByteFile>;
  /** Call this once all that a model needs has been read. */
  complete?(): Promise<void>;
}

const HUB_ID = /^(\w[\w.-]*\/)?\w[\w.-]*$/;

/** A folder if there is one of that name, and otherwise a model of the Hugging Face hub. */
export async function openSource(name: string, control: RunControl): Promise<Source> {
  const isFolder = await stat(name).then(
    (found) => found.isDirectory(),
    () => false,
  );
  if (!isFolder && HUB_ID.test(name)) return (await import('./hub.js')).hubSource(name, control);
  const files = await readdir(name).catch((error: unknown) => Promise.reject(explainFileError(error, name)));
  const stamps = files.map((file) =>
    stat(join(name, file)).then(
      ({ size, mtimeMs }) => `${file} ${size} ${mtimeMs}`,
      () => file,
    ),
  );
  return {
    name: basename(resolve(name)),
    version: (
      await Promise.all(
        stamps.filter((_, index) => /\.(json|safetensors|bin|txt|model|codes)$/.test(files[index])),
      )
    ).join(),
    has: (file) => files.includes(file),
    path: async (file) => join(name, file),
  };
}

export function requireFile(source: Source, ...choices: string[]): string {
  const file = choices.find((choice) => source.has(choice));
  if (file) return file;
  throw new InputError('missing-file', `This model has no ${choices.join(' or ')}.`, {
    file: source.name,
    remedy: 'Give a hub id, or a folder that Transformers saved.',
  });
}

/** Reads a file and interprets it. Whatever `parse` throws is a sign of damage. */
export async function parseFile<Result>(
  source: Source,
  file: string,
  parse: (bytes: Buffer) => Result,
): Promise<Result> {
  const path = await source.path(requireFile(source, file));
  const bytes = await readFile(path).catch((error: unknown) => Promise.reject(explainFileError(error, path)));
  try {
    return parse(bytes);
  } catch (error) {
    throw error instanceof InputError ? error : damaged(path, 'it cannot be parsed');
  }
}

export function readJson(source: Source, file: string): Promise<Record<string, unknown>> {
  return parseFile(source, file, (bytes) => ({ ...JSON.parse(new TextDecoder().decode(bytes)) }));
}
