import { parseOptions, parseStored, type Classifier } from '@covtinet/core';
import { proven, readModel, storedClassifier, threadsOption, type StoredModel } from '@covtinet/core/node';
import { z } from 'zod';
import { KIND_NAMES } from './kinds.js';
import { featureSettings } from './settings.js';

/** These models run on the CPU with no engine, whichever `backend` is asked for. */
export const engineOptions = z.object({
  threads: threadsOption,
  backend: z.string().optional(),
  device: z.string().optional(),
});

const schema = z.object({
  kind: z.enum(KIND_NAMES),
  preprocessing: featureSettings,
  settings: z.object({ calibration: z.object({ scales: z.array(z.number()), shifts: z.array(z.number()) }) }),
});

export function describedBy(manifest: StoredModel['manifest']): z.output<typeof schema> {
  return parseStored(schema, manifest);
}

/** A text takes some microseconds, so a chunk can be large. */
const POOL_PLAN = { script: new URL('../dist/predict.worker.js', import.meta.url), chunkCharacters: 200_000 };

export function classicClassifier(model: StoredModel, options?: z.input<typeof engineOptions>): Classifier {
  return storedClassifier(
    model,
    { backend: 'js', device: 'cpu', threads: parseOptions(engineOptions, options).threads },
    POOL_PLAN,
  );
}

export async function loadClassic(
  folder: string,
  options?: z.input<typeof engineOptions>,
): Promise<Classifier> {
  return proven(classicClassifier(await readModel(folder), options), folder);
}
