import type { Task } from '@covtinet/classifiers-core';
import { note, stateOf, type RunControl, type RunState } from '@covtinet/core';
import type { Backend, Weights } from '@covtinet/tensor';
import { fitClassifier, Scope } from '@covtinet/training';
import { defaultEpochs } from '@covtinet/training/options';
import { classifierNetwork, FROM_IDS, type ClassifierPlan } from '../encoder/classifier.js';
import type { Tokens } from '../encoder/tokens.js';
import { mergeUpdates } from '../encoder/lora.js';
import { cacheStates } from './cache-states.js';
import { learnsUnder, splitWeights } from './learning.js';
import { estimateMemory } from './memory.js';
import { needsStartedHead, startHead } from './start-head.js';

export interface Stage {
  bytes: number;
  /** Trains `weights` in place, and adds the stage's own. Gives the course of training. */
  run(
    weights: Weights,
    means: { backend: Backend; checkpoint?: RunState; spareBytes: number },
  ): Promise<Awaited<ReturnType<typeof fitClassifier>>>;
}

/** Prepares one round of training on the labels: fine-tuning, or BERT-BiLSTM's second stage. */
export function planStage(
  plan: Pick<ClassifierPlan, 'config' | 'freeze' | 'lora' | 'tokenShare' | 'stage'> & { int8?: boolean },
  job: { task: Task; items: Record<'train' | 'valid', Tokens[]> } & RunControl,
  settings: Parameters<typeof fitClassifier>[1] & { batchSize: number },
): Stage {
  const { config, freeze = 0, int8, stage } = plan;
  const { task, items } = job;
  const network = classifierNetwork({ ...plan, classes: task.labels.length, multiLabel: task.multiLabel });
  const scope = new Scope();
  network.logits(scope, FROM_IDS);
  const learns = stage ? (name: string) => name.startsWith('recurrent.') : learnsUnder(config, plan);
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
      const { weights: learning, frozen } = splitWeights(weights, learns);
      const texts = [...items.train, ...items.valid];
      for (const text of texts) delete text.states;
      if (freeze > 0) {
        const fits =
          texts.reduce((total, { length }) => total + 4 * length * config.width, 0) < spareBytes / 2;
        if (fits) await cacheStates(texts, { config, freeze, weights: frozen, backend, int8 }, job);
        else note(job, "The frozen layers' output does not fit in memory, so they run in every epoch.");
      }
      const perEpoch = Math.ceil(items.train.length / settings.batchSize / (settings.accumulation ?? 1));
      const updates = perEpoch * (settings.epochs ?? defaultEpochs(perEpoch));
      if (!stage && needsStartedHead(task, updates)) {
        const means = { task, texts: items.train, weights, backend, seed: settings.seed ?? 1 };
        Object.assign(learning, await startHead(plan, means, job));
      }
      const state = stage ? stateOf('recurrent', checkpoint) : checkpoint;
      const fitted = await fitClassifier(
        { ...job, network, backend, checkpoint: state, frozen, weights: learning },
        settings,
      );
      await mergeUpdates(Object.assign(weights, fitted.weights), backend);
      return fitted;
    },
  };
}
