import type { Failure } from './results.js';
import type { StepCache } from './running/step-cache.js';
import type { Source } from './steps/step.js';
import type { Plan } from './study/plan.js';

/** What the stages of one run share. */
export interface Session {
  plan: Plan;
  steps: StepCache;
  /** The folder that the study's paths start from. */
  base: string;
  sources(patterns: readonly string[]): Promise<Source[]>;
  /** Gives nothing, and records the failure under `name`, if `work` fails. */
  attempt<Result>(name: Failure['name'], work: () => Promise<Result>): Promise<Result | undefined>;
}

export const present = <Item>(items: (Item | undefined)[]): Item[] =>
  items.filter((item) => item !== undefined);
