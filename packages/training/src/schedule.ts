/** The learning rate's factor after warm-up, from the share of the remaining steps that has passed. */
const DECAYS = {
  constant: () => 1,
  linear: (share: number) => 1 - share,
  cosine: (share: number) => (1 + Math.cos(Math.PI * share)) / 2,
};

export type Schedule = keyof typeof DECAYS;
export const SCHEDULES = Object.keys(DECAYS) as Schedule[];

/** The factor on the learning rate at `step`, counted from 0. It rises over the first `warmup` of all steps. */
export function rateFactor(schedule: Schedule, warmup: number, step: number, steps: number): number {
  const warmupSteps = Math.floor(warmup * steps);
  if (step < warmupSteps) return (step + 1) / (warmupSteps + 1);
  return DECAYS[schedule]((step - warmupSteps) / (steps - warmupSteps));
}
