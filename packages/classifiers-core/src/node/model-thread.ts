// This loads no schema, so that a program can call it before it loads anything else.
import { Thread } from '@covtinet/core/thread';

export const MODEL_SCRIPT = new URL('../../dist/node/model.worker.js', import.meta.url);

/** Starts the thread that the next `trainModel` or `loadModel` will use, and has it load these modules, a catalog's first. */
export function prestartModelThread(...modules: string[]): void {
  Thread.prestart(MODEL_SCRIPT, modules);
}
