import { randomInt } from 'node:crypto';
import { constants } from 'node:fs';
import { access, mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../errors.js';
import { explainFileError } from './file-errors.js';

export interface OutputRules {
  force?: boolean;
  /** Files that the job reads. None is ever replaced. */
  inputs?: readonly string[];
  /** Whether what is at the path is an earlier output of this kind, which `force` may replace. */
  isOurs: (path: string) => Promise<boolean>;
  /** The output is a folder, so an empty folder may stand in its place. */
  folder?: boolean;
}

const statIfAny = (path: string): Promise<import('node:fs').Stats | undefined> =>
  stat(path).catch(() => undefined);

/** Throws unless `path` may be written. Call it before long work, so that a refusal comes at once. */
export async function checkOutput(path: string, rules: OutputRules): Promise<void> {
  const refuse = (problem: string, remedy: string): InputError =>
    new InputError('output-exists', problem, { file: path, remedy });
  await checkWritable(path);
  const existing = await statIfAny(path);
  if (!existing) return;
  for (const input of rules.inputs ?? []) {
    const other = await statIfAny(input);
    if (other?.ino === existing.ino && other.dev === existing.dev) {
      throw refuse('This is an input of the same job.', 'Choose another output path.');
    }
  }
  if (rules.folder && existing.isDirectory() && (await readdir(path)).length === 0) return;
  if (existing.isDirectory() !== Boolean(rules.folder) || !(await rules.isOurs(path).catch(() => false))) {
    throw refuse(
      'This exists and is not just an earlier output of this kind.',
      'Choose another output path.',
    );
  }
  if (!rules.force) throw refuse('This already exists.', 'Choose another path, or replace it with `force`.');
}

async function checkWritable(path: string): Promise<void> {
  let parent = dirname(resolve(path));
  while (!(await statIfAny(parent)) && parent !== dirname(parent)) parent = dirname(parent);
  await access(`${parent}/`, constants.W_OK).catch((error: unknown) => {
    throw explainFileError(error, path);
  });
}

const IN_USE = /^(EPERM|EBUSY)$/;

const partialPrefix = (path: string): string => `.${basename(path)}.partial-`;

/**
 * Has `write` make a file or folder under a temporary name, then renames it to `path`, so that `path`
 * is never half written. What was there is replaced: call `checkOutput` first.
 */
export async function writeAtomically(
  path: string,
  write: (temporary: string) => Promise<void>,
): Promise<void> {
  const target = resolve(path);
  const temporary = join(dirname(target), `${partialPrefix(target)}${process.pid}-${randomInt(2 ** 32)}`);
  try {
    await mkdir(dirname(target), { recursive: true });
    await removeAbandoned(target);
    await write(temporary);
    if ((await statIfAny(target))?.isDirectory()) await swapFolder(temporary, target);
    else await move(temporary, target);
  } catch (error) {
    await rm(temporary, { recursive: true, force: true }).catch(() => undefined);
    throw explainFileError(error, path);
  }
}

/** Windows cannot rename or replace what a program has open. A virus scanner lets go within moments, and Excel does not. */
async function move(from: string, to: string): Promise<void> {
  for (const wait of [50, 200, 750, 2000]) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!IN_USE.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
    await sleep(wait);
  }
  await rename(from, to).catch((cause: unknown) => {
    throw Object.assign(new Error('In use', { cause }), { code: 'EBUSY' });
  });
}

/** A folder cannot be renamed over another, so the old one steps aside until the new one is in place. */
async function swapFolder(fresh: string, target: string): Promise<void> {
  const previous = `${target}.replaced-${process.pid}`;
  await move(target, previous);
  await move(fresh, target).catch(async (error: unknown) => {
    await move(previous, target);
    throw error;
  });
  await rm(previous, { recursive: true });
}

/** Removes the temporary files of writers of `path` that were killed. */
export async function removeAbandoned(path: string): Promise<void> {
  const folder = dirname(path);
  const prefix = partialPrefix(path);
  for (const name of await readdir(folder)) {
    const writer = name.startsWith(prefix) ? /^(\d+)-\d+$/.exec(name.slice(prefix.length)) : null;
    if (writer && !isRunning(Number(writer[1])))
      await rm(join(folder, name), { recursive: true, force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}
