import { Random } from '@covtinet/core';
import type { z } from 'zod';
import type { Range } from './schema.js';

type Space = unknown[] | Range;

/** Its other keys are options, each with its `Space`. */
export type Search = { budget: number; seed: number };

/** A small space runs out of new combinations, so drawing stops after this many times the budget. */
const PATIENCE = 50;
/** A drawn number goes into the model's name. */
const DIGITS = 3;

export const spacesOf = (search: Search): Record<string, Space> =>
  Object.fromEntries(
    Object.entries<unknown>(search).filter(([key]) => key !== 'budget' && key !== 'seed'),
  ) as Record<string, Space>;

function drawNumber({ min, max, log }: Range, option: z.ZodType, random: Random): number {
  const isWhole = !option.safeParse(min + (max - min) / Math.PI).success;
  // Whole numbers are rounded down, so the last one needs a step of its own.
  const end = isWhole ? max + 1 : max;
  const value = log ? min * (end / min) ** random.next() : min + (end - min) * random.next();
  return Math.min(max, Math.max(min, isWhole ? Math.floor(value) : Number(value.toPrecision(DIGITS))));
}

/** Up to `budget` distinct combinations. A larger budget begins with the same ones, which a study has cached. */
export function drawOptions(search: Search, { shape }: z.ZodObject): Record<string, unknown>[] {
  const { budget, seed } = search;
  const found = new Map<string, Record<string, unknown>>();
  for (let draw = 0; found.size < budget && draw < PATIENCE * budget; draw++) {
    const drawn = Object.entries(spacesOf(search)).map(([key, space]) => {
      const random = new Random(seed, 'search', key, draw);
      return [
        key,
        Array.isArray(space) ? space[random.below(space.length)] : drawNumber(space, shape[key], random),
      ];
    });
    found.set(JSON.stringify(drawn), Object.fromEntries(drawn));
  }
  return [...found.values()];
}
