import { z } from 'zod';

/** The seed of everything that is drawn at random. */
export const seedOption = z.int().default(1);
