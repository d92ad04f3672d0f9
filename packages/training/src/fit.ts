import {
  InputError,
  note,
  noteDetail,
  parseOptions,
  Random,
  underPrefix,
  withPrefix,
  type RunControl,
  type RunState,
} from '@covtinet/core';
import type { Backend, OptimizerState, Pass, Step, Tensor, Trainer, Weights } from '@covtinet/tensor';
import type { z } from 'zod';
import { defaultEpochs, fitOptions, type FitSettings } from './fit-options.js';
import { inferLogits, type Network } from './network.js';
import type { Objective, Validation } from './objective.js';
import { rateFactor } from './schedule.js';
import { Scope } from './scope.js';
import { statisticsUpdater } from './statistics.js';

/** Within a long epoch, a killed run loses this much work, or more where saving would take over 1% of the time. */
const SAVE_INTERVAL_MS = 60_000;
const WORK_PER_SAVE = 100;

export interface Dataset<Item, Target> {
  items: readonly Item[];
  targets: readonly Target[];
}

export interface FitJob<Item extends { length: number }, Target> extends RunControl {
  network: Network<Item>;
  objective: Objective<Target>;
  backend: Backend;
  train: Dataset<Item, Target>;
  /** If it is empty, every epoch runs and the last weights are kept. */
  valid: Dataset<Item, Target>;
  /** Weights to start from, in place of random ones. To save memory, the result overwrites their arrays. */
  weights?: Weights;
  /** Weights that do not learn, and are not in the result. */
  frozen?: Weights;
  checkpoint?: RunState;
}

export interface EpochRecord {
  epoch: number;
  /** The mean over the epoch's steps. */
  loss: number;
  valid?: Validation;
}

export interface FitResult {
  /** Those of `bestEpoch`. */
  weights: Weights;
  /** The validation items' logits under those weights. */
  validLogits?: Weights[string];
  bestEpoch: number;
  history: EpochRecord[];
  settings: FitSettings;
}

/** With the optimiser's state, this is all that a run has to remember: randomness is keyed by the step. */
interface Position {
  step: number;
  epochLoss: number;
  bestEpoch: number;
  history: EpochRecord[];
}

/** Trains with AdamW, stops early on the validation score, and returns the best epoch's weights. */
export async function fit<Item extends { length: number }, Target>(
  job: FitJob<Item, Target>,
  options?: z.input<typeof fitOptions>,
): Promise<FitResult> {
  const { network, objective, train, checkpoint, signal } = job;
  const settings = parseOptions(fitOptions, options);
  const { seed, batchSize } = settings;
  const perStep = batchSize * settings.accumulation;
  const stepsPerEpoch = Math.ceil(train.items.length / perStep);
  const epochs = settings.epochs ?? defaultEpochs(stepsPerEpoch);
  const steps = epochs * stepsPerEpoch;
  const lossOf = remembered((layout) => objective.loss(network.logits(new Scope(true), layout)));
  const logitsOf = remembered((layout) => network.logits(new Scope(), layout));
  const updateStatistics = statisticsUpdater(network, train.items, settings);

  noteDetail(job, `Training with ${job.backend.name} on ${job.backend.device}.`);
  const { trainer, position, ...rest } = await start(job, seed);
  let { best } = rest;
  let { validLogits } = rest;
  let nextSave = Date.now() + SAVE_INTERVAL_MS;
  const save = async (): Promise<void> => {
    if (!checkpoint) return;
    const begun = Date.now();
    const sets = Object.entries({ ...(await trainer.state()), best: position.bestEpoch > 0 ? best : {} });
    await checkpoint.write(
      'fit',
      Object.assign(validLogits ? { validLogits } : {}, ...sets.map(([name, set]) => withPrefix(name, set))),
      position,
    );
    nextSave = Date.now() + Math.max(SAVE_INTERVAL_MS, WORK_PER_SAVE * (Date.now() - begun));
  };

  const planStep = (step: number, epochOrder: number[]): Step => {
    const offset = (step % stepsPerEpoch) * perStep;
    const members = epochOrder.slice(offset, offset + perStep);
    const whole = members.map((index) => train.targets[index]);
    const noise = new Random(seed, 'noise', step);
    const passes: Pass[] = [];
    for (let first = 0; first < members.length; first += batchSize) {
      const items = members.slice(first, first + batchSize).map((index) => train.items[index]);
      const { layout, feeds, order } = network.collate(items, noise);
      const targets = objective.feeds(
        order.map((member) => whole[first + member]),
        whole,
      );
      passes.push({
        loss: lossOf(layout),
        feeds: { ...feeds, ...targets },
        seed: `${seed} ${step + first / perStep}`,
      });
    }
    const factor = rateFactor(settings.schedule, settings.warmup, step, steps);
    const update = {
      ...settings,
      step: step + 1,
      learningRate: settings.learningRate * factor,
      rowLearningRate: settings.rowLearningRate * factor,
    };
    return { passes, update };
  };

  const takeSteps = async (planned: Step[]): Promise<void> => {
    for (const { loss, gradientNorm } of await trainer.take(planned)) {
      requireFinite(loss + gradientNorm, position.step++);
      position.epochLoss += loss / stepsPerEpoch;
    }
    job.onProgress?.({
      type: 'progress',
      stage: 'Training',
      done: position.step,
      total: steps,
      unit: 'steps',
    });
  };

  const closeEpoch = async (epoch: number): Promise<void> => {
    await updateStatistics(trainer);
    const logits = await inferLogits(network, job.valid.items, async ({ layout, feeds }) => {
      if (signal?.aborted) await save();
      signal?.throwIfAborted();
      return trainer.run(logitsOf(layout), feeds);
    });
    const valid = logits.length > 0 ? objective.validate(logits, job.valid.targets) : undefined;
    requireFinite(valid?.loss ?? 0, position.step - 1);
    if (improves(valid, position.history[position.bestEpoch - 1]?.valid)) {
      position.bestEpoch = epoch;
      validLogits = valid && {
        shape: [logits.length, logits[0].length],
        data: Float32Array.from(logits.flatMap((row) => [...row])),
      };
      best = copyWeights((await trainer.state()).weights, best);
    }
    position.history.push({ epoch, loss: position.epochLoss, valid });
    const scored = valid ? `, validation ${objective.scoreName} ${valid.score.toFixed(4)}` : '';
    noteDetail(job, `Epoch ${epoch}/${epochs}: loss ${position.epochLoss.toFixed(4)}${scored}`);
    position.epochLoss = 0;
  };

  try {
    const { history } = position;
    while (history.length < epochs && history.length - position.bestEpoch < settings.patience) {
      const epoch = history.length + 1;
      const order = new Random(seed, 'order', epoch).shuffle([...train.items.keys()]);
      while (position.step < epoch * stepsPerEpoch) {
        if (signal?.aborted || Date.now() > nextSave) await save();
        signal?.throwIfAborted();
        const length = Math.min(trainer.stepsPerCall, epoch * stepsPerEpoch - position.step);
        await takeSteps(Array.from({ length }, (_, ahead) => planStep(position.step + ahead, order)));
      }
      await closeEpoch(epoch);
      await save();
    }
    return {
      weights: best,
      validLogits,
      bestEpoch: position.bestEpoch,
      history,
      settings: { ...settings, epochs },
    };
  } finally {
    await trainer.dispose();
  }
}

async function start<Item extends { length: number }, Target>(
  job: FitJob<Item, Target>,
  seed: number,
): Promise<{ trainer: Trainer; position: Position; best: Weights; validLogits?: Weights[string] }> {
  const saved = await job.checkpoint?.read<Position>('fit');
  if (saved) {
    note(job, `Resuming after step ${saved.facts.step}.`);
    const set = (name: keyof OptimizerState | 'best'): Weights => underPrefix(name, saved.arrays as Weights);
    const state = {
      weights: set('weights'),
      firstMoments: set('firstMoments'),
      secondMoments: set('secondMoments'),
    };
    return {
      trainer: job.backend.train(state, job.frozen),
      position: saved.facts,
      validLogits: (saved.arrays as Weights).validLogits,
      best: { ...job.weights, ...set('best') },
    };
  }
  const scope = new Scope();
  job.network.logits(scope, job.network.collate(job.train.items.slice(0, 1)).layout);
  const random = scope.initialWeights(seed, { ...job.frozen, ...job.weights });
  const trainer = job.backend.train({ weights: { ...random, ...job.weights } }, job.frozen);
  return { trainer, position: { step: 0, epochLoss: 0, bestEpoch: 0, history: [] }, best: job.weights ?? {} };
}

function improves(now?: Validation, best?: Validation): boolean {
  return !now || !best || now.score > best.score || (now.score === best.score && now.loss < best.loss);
}

/** The copies lie in shared memory, so that prediction threads can read them. */
function copyWeights(weights: Weights, reuse: Weights): Weights {
  return Object.fromEntries(
    Object.entries(weights).map(([name, { shape, data }]) => {
      const copy = reuse[name]?.data ?? new Float32Array(new SharedArrayBuffer(data.byteLength));
      copy.set(data);
      return [name, { shape, data: copy }];
    }),
  );
}

function requireFinite(value: number, step: number): void {
  if (Number.isFinite(value)) return;
  throw new InputError(
    'diverged',
    `Training diverged at step ${step + 1}: the loss or its gradient is NaN or infinite.`,
    {
      remedy: 'Lower `learningRate`.',
    },
  );
}

function remembered(build: (layout: number) => Tensor): (layout: number) => Tensor {
  const graphs = new Map<number, Tensor>();
  return (layout) => graphs.getOrInsertComputed(layout, () => build(layout));
}
