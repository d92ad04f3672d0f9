import { parseCall, type RunControl } from '@covtinet/core';
import { checkExportOutput, withCheckpoint, writeExport } from '@covtinet/core/node';
import { openBackend } from '@covtinet/tensor';
import type { EpochRecord } from '@covtinet/training';
import { resolve } from 'node:path';
import type { z } from 'zod';
import { poolerShapes } from '../encoder/classifier.js';
import { checkpointFiles } from '../export.js';
import { adaptOptions, type Corpus } from '../options.js';
import { withRates } from './learning.js';
import { planMaskedTraining } from './masked-training.js';
import { requireMemory } from './memory.js';
import { openPretrained } from './pretrained.js';

export type AdaptOptions = z.input<typeof adaptOptions> & RunControl;

export interface Adaptation {
  texts: number;
  history: EpochRecord[];
}

export async function adapt(corpus: Corpus, out: string, options: AdaptOptions): Promise<Adaptation> {
  const { settings: given, control } = parseCall(adaptOptions, options);
  const { resume, force } = given;
  await checkExportOutput(out, { force });
  const pretrained = await openPretrained(given, control);
  const settings = withRates(given, pretrained.config);
  const training = await planMaskedTraining(corpus, pretrained, settings, control);
  requireMemory(training.bytes, settings.memory, control);
  const identity = (): object => ({ ...settings, corpus: training.textHash, pretrained: pretrained.version });
  return withCheckpoint(
    { checkpoint: `${resolve(out)}.checkpoint`, resume, force, ...control },
    identity,
    async (checkpoint) => {
      const { config, reading } = pretrained;
      const { weights, history } = await training.run(
        await pretrained.weights(new Map([...training.shapes, ...poolerShapes(config)])),
        await openBackend(settings),
        checkpoint,
      );
      const maxLength = config.positions - config.firstPosition;
      await writeExport(
        out,
        checkpointFiles({ ...pretrained, weights, reading: { ...reading, maxLength } }, 'MaskedLM'),
        { force },
      );
      await checkpoint?.remove();
      return { texts: training.texts, history };
    },
  );
}
