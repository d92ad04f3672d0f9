import { InputError, note, type NamedArrays, type RunControl } from '@covtinet/core';
import { explainFileError, readSafetensors, writeAtomically, writeSafetensors } from '@covtinet/core/node';
import { existsSync, readdirSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const RUN_FILE = 'covtinet-run.json';
const isEntry = (name: string): boolean => name.endsWith('.safetensors');

export interface CheckpointOptions {
  /** Continue the run in the folder. If there is none, one is started. */
  resume?: boolean;
  /** Discard the run in the folder. */
  force?: boolean;
}

/** A folder where an unfinished run keeps what it needs to continue. Each entry is replaced atomically. */
export class Checkpoint {
  private constructor(readonly folder: string) {}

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
    if (names.length > 0 && !names.includes(RUN_FILE)) {
      throw refuse(
        'This folder is in the place of the checkpoint.',
        'Move it, or choose another output path.',
      );
    }
    // A run that saved nothing has nothing to lose.
    const hasWork = names.some(isEntry);
    if (hasWork && resume) {
      const earlier = await readFile(join(folder, RUN_FILE), 'utf8')
        .then(JSON.parse)
        .catch(() => ({}));
      const changed = Object.keys({ ...identity, ...earlier }).filter(
        (key) => JSON.stringify(identity[key]) !== JSON.stringify(earlier?.[key]),
      );
      if (changed.length === 0) return new Checkpoint(folder);
      throw refuse(
        `This run cannot be resumed, because these have changed: ${changed.join(', ')}.`,
        'Use the same data and settings, or start again with --force and without --resume.',
      );
    }
    if (hasWork && !force) {
      throw refuse(
        'An unfinished run is kept here.',
        'Continue it with --resume, or start again with --force.',
      );
    }
    await writeAtomically(folder, async (temporary) => {
      await mkdir(temporary);
      await writeFile(join(temporary, RUN_FILE), JSON.stringify(identity, null, 2), { flush: true });
    });
    return new Checkpoint(folder);
  }

  /** Whether nothing has been saved yet. */
  get empty(): boolean {
    return !readdirSync(this.folder).some(isEntry);
  }

  async read<Facts>(name: string): Promise<{ arrays: NamedArrays; facts: Facts } | undefined> {
    if (!existsSync(this.#file(name))) return undefined;
    const { arrays, metadata } = await readSafetensors(this.#file(name), { shared: true });
    return { arrays, facts: JSON.parse(metadata.facts) };
  }

  write(name: string, arrays: NamedArrays, facts: unknown = null): Promise<void> {
    return writeAtomically(this.#file(name), (file) =>
      writeSafetensors(file, arrays, { facts: JSON.stringify(facts) }),
    );
  }

  /** Call this once the result is safe elsewhere. */
  remove(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }

  #file(name: string): string {
    return join(this.folder, `${name}.safetensors`);
  }
}

export interface Resumable extends CheckpointOptions, RunControl {
  /** A folder that keeps the run's state, so that it can be resumed. Remove it once the model is saved. */
  checkpoint?: string;
}

/** Where a run computes is no part of its identity, so that it can resume on another machine. */
const MACHINE_SETTINGS = { threads: undefined, backend: undefined, device: undefined, memory: undefined };

/** Runs a job with its checkpoint, if the options ask for one. `identity` gives all that decides the result. */
export async function withCheckpoint<Result>(
  options: Resumable,
  identity: () => Promise<object> | object,
  run: (checkpoint?: Checkpoint) => Promise<Result>,
): Promise<Result> {
  if (!options.checkpoint) return run();
  const checkpoint = await Checkpoint.open(
    options.checkpoint,
    { ...(await identity()), ...MACHINE_SETTINGS },
    options,
  );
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
