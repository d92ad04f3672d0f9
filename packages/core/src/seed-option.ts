import { z } from 'zod';

export const seedOption = z.int().default(1).describe('seed of every random choice');
