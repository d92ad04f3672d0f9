import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, rmdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { NamedArrays } from '../arrays.js';
import { InputError } from '../errors.js';
import { note, type RunControl } from '../progress.js';
import type { RunState } from '../run-state.js';
import { explainFileError } from './file-errors.js';
import { lockPath } from './lock.js';
import { removeAbandoned, writeAtomically } from './output.js';
import { readSafetensors, writeSafetensors } from './safetensors.js';

const RUN_FILE = 'covtinet-run.json';

/** `entries` names the files that the run has made, which are the only ones that are ever removed. */
const runSchema = z.object({
  identity: z.record(z.string(), z.unknown()),
  entries: z.array(z.string().regex(/^[\w-]+$/)),
});
type Run = z.output<typeof runSchema>;

export interface CheckpointOptions {
  /** Continue the run in the folder. If there is none, one is started. */
  resume?: boolean;
  /** Discard the run in the folder. */
  force?: boolean;
}

const readRun = (folder: string): Promise<Run | undefined> =>
  readFile(join(folder, RUN_FILE), 'utf8')
    .then((text) => runSchema.parse(JSON.parse(text)))
    .catch(() => undefined);

const entryFile = (folder: string, name: string): string => join(folder, `${name}.safetensors`);

/** Removes what a run kept in `folder`, and the folder if nothing else is in it. Call it once the result is safe. */
export async function removeCheckpoint(folder: string): Promise<void> {
  const run = await readRun(folder);
  if (!run) return;
  for (const file of [...run.entries.map((name) => entryFile(folder, name)), join(folder, RUN_FILE)]) {
    await removeAbandoned(file);
    await rm(file, { force: true });
  }
  await rmdir(folder).catch(() => undefined);
}

/** A folder where an unfinished run keeps what it needs to continue. Each entry is replaced atomically. */
export class Checkpoint implements RunState {
  private constructor(
    readonly folder: string,
    private readonly run: Run,
  ) {}

  /** `identity` is everything that decides the result. A run with another identity is not resumed. */
  static async open(
    folder: string,
    identity: Record<string, unknown>,
    { resume, force }: CheckpointOptions = {},
  ): Promise<Checkpoint> {
    const names = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') return [] as string[];
      throw explainFileError(error, folder);
    });
    const refuse = (problem: string, remedy: string): InputError =>
      new InputError(resume ? 'cannot-resume' : 'output-exists', problem, { file: folder, remedy });
    const run = await readRun(folder);
    if (names.length > 0 && !run)
      throw refuse(
        'This folder is in the place of the checkpoint.',
        'Move it, or choose another output path.',
      );
    const earlier = run && new Checkpoint(folder, run);
    // A run that saved nothing has nothing to lose.
    if (earlier && !earlier.empty) {
      const changed = Object.keys({ ...identity, ...run.identity }).filter(
        (key) => JSON.stringify(identity[key]) !== JSON.stringify(run.identity[key]),
      );
      if (resume && changed.length === 0) return earlier;
      if (resume)
        throw refuse(
          `This run cannot be resumed, because these have changed: ${changed.join(', ')}.`,
          'Use the same data and settings, or start again with `force` and without `resume`.',
        );
      if (!force)
        throw refuse(
          'An unfinished run is kept here.',
          'Continue it with `resume`, or start again with `force`.',
        );
    }
    await removeCheckpoint(folder);
    const fresh = new Checkpoint(folder, { identity, entries: [] });
    if (existsSync(folder)) await fresh.#record(folder);
    // A new folder appears with its record, so that a killed run never leaves one that looks like somebody else's.
    else await writeAtomically(folder, (temporary) => mkdir(temporary).then(() => fresh.#record(temporary)));
    return fresh;
  }

  /** Whether nothing has been saved yet. */
  get empty(): boolean {
    return !this.run.entries.some((name) => this.#has(name));
  }

  async read<Facts>(name: string): Promise<{ arrays: NamedArrays; facts: Facts } | undefined> {
    if (!this.#has(name)) return undefined;
    const { arrays, metadata } = await readSafetensors(entryFile(this.folder, name), { shared: true });
    return { arrays, facts: JSON.parse(metadata.facts) };
  }

  async write(name: string, arrays: NamedArrays, facts: unknown = null): Promise<void> {
    if (!this.run.entries.includes(name)) {
      this.run.entries.push(name);
      await this.#record(this.folder);
    }
    await writeAtomically(entryFile(this.folder, name), (file) =>
      writeSafetensors(file, arrays, { facts: JSON.stringify(facts) }),
    );
  }

  /** Call this once the result is safe elsewhere. */
  remove(): Promise<void> {
    return removeCheckpoint(this.folder);
  }

  #has(name: string): boolean {
    return this.run.entries.includes(name) && existsSync(entryFile(this.folder, name));
  }

  #record(folder: string): Promise<void> {
    return writeAtomically(join(folder, RUN_FILE), (file) =>
      writeFile(file, JSON.stringify(this.run, null, 2), { flush: true }),
    );
  }
}

export interface Resumable extends CheckpointOptions, RunControl {
  /** A folder that keeps the run's state, so that it can be resumed. Remove it once the model is saved. */
  checkpoint?: string;
}

/** Where and how a run is started is no part of its identity, so that it can resume on another machine. */
const INCIDENTAL = ['threads', 'backend', 'device', 'memory', 'checkpoint', 'resume', 'force'];

/**
 * Runs a job as the only owner of its checkpoint, if the options ask for one. `identify` gives all that decides
 * the result.
 */
export async function withCheckpoint<Result>(
  options: Resumable,
  identify: () => Promise<object> | object,
  run: (checkpoint?: Checkpoint) => Promise<Result>,
): Promise<Result> {
  if (!options.checkpoint) return run();
  using _lock = await lockPath(options.checkpoint, 'training');
  const identity = Object.entries(await identify()).filter(([key]) => !INCIDENTAL.includes(key));
  const checkpoint = await Checkpoint.open(options.checkpoint, Object.fromEntries(identity), options);
  if (options.resume && checkpoint.empty) note(options, 'There is no run to resume, so a new one starts.');
  try {
    return await run(checkpoint);
  } catch (error) {
    // A run that diverged would do so again, and would only stand in the way of the next.
    if (checkpoint.empty || (error instanceof InputError && error.code === 'diverged'))
      await checkpoint.remove();
    throw error;
  }
}
