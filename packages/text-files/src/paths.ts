import { InputError } from '@covtinet/core';
import { explainFileError } from '@covtinet/core/node';
import { glob, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';

export const isFolder = (path: string): Promise<boolean> =>
  stat(path).then(
    (found) => found.isDirectory(),
    () => false,
  );

/** The files that match. Folders that exist are taken at their word, and parentheses are never special. */
async function matches(pattern: string): Promise<string[]> {
  let folder = dirname(pattern);
  while (folder !== dirname(folder) && !(await isFolder(folder))) folder = dirname(folder);
  const rest = relative(folder, pattern).replaceAll(sep, '/').replace(/[()]/g, '[$&]');
  const found: string[] = [];
  for await (const name of glob(rest, { cwd: folder })) {
    const path = join(folder, name);
    // Excel keeps a lock file, ~$name.xlsx, beside an open workbook.
    if (!basename(name).startsWith('~$') && !(await isFolder(path))) found.push(path);
  }
  return found.sort();
}

async function expand(pattern: string): Promise<string[]> {
  try {
    // A path that exists is taken at its word, even with brackets in its name.
    await stat(pattern);
    return [pattern];
  } catch (error) {
    if (!/[*?[{]/.test(pattern)) throw explainFileError(error, pattern);
    const found = await matches(pattern);
    if (found.length > 0) return found;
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
