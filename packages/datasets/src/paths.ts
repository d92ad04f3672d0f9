import { InputError } from '@covtinet/core';
import { explainFileError } from '@covtinet/core/node';
import { stat } from 'node:fs/promises';
import { resolve, sep } from 'node:path';

async function expand(pattern: string): Promise<string[]> {
  try {
    // A path that exists is taken at its word, even with brackets in its name.
    await stat(pattern);
    return [pattern];
  } catch (error) {
    if (!/[*?[{]/.test(pattern)) throw explainFileError(error, pattern);
    const { default: glob } = await import('fast-glob');
    // Excel keeps a lock file, ~$name.xlsx, beside an open workbook.
    const found = (await glob(pattern.replaceAll(sep, '/'))).filter((path) => !/(^|\/)~\$[^/]*$/.test(path));
    if (found.length > 0) return found.sort();
    throw new InputError('missing-file', 'No file matches this pattern.', { file: pattern });
  }
}

/** The files and folders that paths and glob patterns name, each once. A pattern's matches are sorted. */
export async function expandPaths(patterns: string | readonly string[]): Promise<string[]> {
  const files = new Map<string, string>();
  for (const pattern of [patterns].flat()) {
    if (typeof pattern !== 'string' || pattern === '') {
      throw new InputError('bad-option', 'A path must be a string that is not empty.');
    }
    for (const path of await expand(pattern)) if (!files.has(resolve(path))) files.set(resolve(path), path);
  }
  if (files.size === 0) throw new InputError('bad-option', 'No file was named.');
  return [...files.values()];
}
