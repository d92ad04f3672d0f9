import { voteModels } from './answers.js';
import type { Workplace } from './step.js';
import { refit, saveVote, trainModel } from './train.js';

type Step<Inputs, Output> = (inputs: Inputs, workplace: Workplace) => Promise<Output>;

/** Every step has a process of its own, which should not load the libraries of these rarer ones. */
function lazily<Inputs, Output>(load: () => Promise<Step<Inputs, Output>>): Step<Inputs, Output> {
  return async (inputs, workplace) => (await load())(inputs, workplace);
}

const steps = {
  splitData: lazily(async () => (await import('./split-data.js')).splitData),
  embed: lazily(async () => (await import('./embed.js')).embed),
  scoreVectors: lazily(async () => (await import('./embed.js')).scoreVectors),
  trainModel,
  voteModels,
  saveVote,
  refit,
  explain: lazily(async () => (await import('./explain.js')).explain),
  readOpinions: lazily(async () => (await import('./opinion.js')).readOpinions),
};

export type StepKind = keyof typeof steps;
export type InputsOf<Kind extends StepKind> = { [One in StepKind]: Parameters<(typeof steps)[One]>[0] }[Kind];
export type OutputOf<Kind extends StepKind> = Awaited<ReturnType<(typeof steps)[Kind]>>;

/** Each takes JSON and gives JSON, and may leave files in its folder. */
export const STEPS: { [Kind in StepKind]: Step<InputsOf<Kind>, unknown> } = steps;
