import { InputError, type RunControl } from '@covtinet/core';
import { damaged, explainFileError } from '@covtinet/core/node';
import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join, posix, resolve } from 'node:path';
import { isInside, type Source } from './source-shape.js';

export type { Source };

const SEGMENT = String.raw`\w[\w.-]*`;
const HUB_REFERENCE = new RegExp(
  `^(?<id>(${SEGMENT}/)?${SEGMENT})(?<folder>(/${SEGMENT})*)(@(?<revision>${SEGMENT}(/${SEGMENT})*))?$`,
);

/**
 * A folder if there is one of that name, and otherwise a model of the Hugging Face hub:
 * `[hf:|transformers.js:]<id>[/<subfolder>][@<revision>]`.
 */
export async function openSource(reference: string, control: RunControl): Promise<Source> {
  const name = reference.replace(/^(hf|transformers\.js):/, '');
  const isFolder = await stat(name).then(
    (found) => found.isDirectory(),
    () => false,
  );
  const onHub = isFolder ? undefined : HUB_REFERENCE.exec(name)?.groups;
  if (onHub) {
    const { id, folder, revision = 'main' } = onHub;
    return (await import('./hub/hub-source.js')).hubSource(
      { id, folder: folder.slice(1), revision },
      control,
    );
  }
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
    has: (file) => isInside(file) && existsSync(join(name, file)),
    path: async (file) => join(name, file),
  };
}

/** The files of one of a model's folders. */
export function within(source: Source, folder: string): Source {
  const nested = (file: string): string => posix.join(folder, file);
  return {
    name: posix.join(source.name, folder),
    version: source.version,
    has: (file) => source.has(nested(file)),
    path: (file) => source.path(nested(file)),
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
