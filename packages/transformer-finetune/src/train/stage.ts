import { note, type RunControl } from '@covtinet/core';
import type { Task } from '@covtinet/datasets';
import type { Backend, Weights } from '@covtinet/tensor';
import { fitClassifier, Scope, type Checkpoint } from '@covtinet/training';
import { classifierNetwork, FROM_IDS, type ClassifierPlan, type Tokens } from '../encoder/classifier.js';
import { encoderShapes } from '../encoder/encoder.js';
import { mergeUpdates } from '../encoder/lora.js';
import { cacheStates } from './cache-states.js';
import { estimateMemory } from './memory.js';
import type { TrainSettings } from './options.js';

type Outcome = Awaited<ReturnType<typeof fitClassifier>>['outcome'];

export interface Stage {
  bytes: number;
  /** Trains `weights` in place, and adds the stage's own. */
  run(
    weights: Weights,
    means: { backend: Backend; checkpoint?: Checkpoint; spareBytes: number },
  ): Promise<Outcome>;
}

/** Prepares one round of training on the labels: fine-tuning, or BERT-BiLSTM's second stage. */
export function planStage(
  plan: Pick<ClassifierPlan, 'config' | 'freeze' | 'lora' | 'stage'>,
  job: { task: Task; items: Record<'train' | 'valid', Tokens[]> } & RunControl,
  settings: TrainSettings,
): Stage {
  const { config, freeze = 0, lora, stage } = plan;
  const { task, items } = job;
  const [network, scope] = [
    classifierNetwork({ ...plan, classes: task.labels.length, multiLabel: task.multiLabel }),
    new Scope(),
  ];
  network.logits(scope, FROM_IDS);
  const fixed = lora ? encoderShapes(config) : freeze > 0 ? encoderShapes(config, freeze) : new Map();
  const learns = (name: string): boolean => (stage ? name.startsWith('recurrent.') : !fixed.has(name));
  const layers = config.layers - freeze;
  return {
    bytes: estimateMemory({
      config,
      shapes: scope.shapes,
      learns,
      layers,
      texts: items.train,
      batchSize: settings.batchSize,
    }),
    async run(weights, { backend, checkpoint, spareBytes }) {
      const those = (learning: boolean): Weights =>
        Object.fromEntries(Object.entries(weights).filter(([name]) => learns(name) === learning));
      const frozen = those(false);
      const texts = [...items.train, ...items.valid];
      for (const text of texts) delete text.states;
      if (freeze > 0) {
        const fits =
          texts.reduce((total, { length }) => total + 4 * length * config.width, 0) < spareBytes / 2;
        if (fits) await cacheStates(texts, { config, freeze, weights: frozen, backend }, job);
        else note(job, "The frozen layers' output does not fit in memory, so they run in every epoch.");
      }
      const checkpointEntry = stage && 'recurrent';
      const fitted = await fitClassifier(
        { ...job, network, backend, checkpoint, checkpointEntry, frozen, weights: those(true) },
        settings,
      );
      await mergeUpdates(Object.assign(weights, fitted.weights), backend);
      return fitted.outcome;
    },
  };
}
