import { saveVote, trainModel, voteModels } from './classify.js';
import { embed, scoreVectors } from './embed.js';
import { explain } from './explain.js';
import { readOpinions } from './opinion.js';
import { splitData } from './split-data.js';

/** Each takes JSON and gives JSON, and may leave files in its folder. */
export const STEPS = {
  splitData,
  embed,
  scoreVectors,
  trainModel,
  voteModels,
  saveVote,
  explain,
  readOpinions,
};

export type StepKind = keyof typeof STEPS;
export type InputsOf<Kind extends StepKind> = Parameters<(typeof STEPS)[Kind]>[0];
export type OutputOf<Kind extends StepKind> = Awaited<ReturnType<(typeof STEPS)[Kind]>>;
