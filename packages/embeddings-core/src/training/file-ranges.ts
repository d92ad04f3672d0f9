import { readSync, writeSync } from 'node:fs';

/** Fills `target` from the bytes at `position`. */
export function readAt(file: number, target: NodeJS.ArrayBufferView, position: number): void {
  for (let done = 0; done < target.byteLength;) {
    const bytes = readSync(file, target, done, Math.min(2 ** 30, target.byteLength - done), position + done);
    if (bytes === 0) throw new Error('A temporary file is shorter than what was written to it.');
    done += bytes;
  }
}

export function writeAt(file: number, source: NodeJS.ArrayBufferView, position: number): void {
  try {
    for (let done = 0; done < source.byteLength;) {
      done += writeSync(file, source, done, Math.min(2 ** 30, source.byteLength - done), position + done);
    }
  } catch (error) {
    // An error that leaves a worker keeps its cause, but not its code.
    throw Object.assign(error as Error, { cause: { spillCode: (error as NodeJS.ErrnoException).code } });
  }
}
