import { FUSIONS } from '@covtinet/core/choices';
import { z } from 'zod';

export const fusionOptions = z.object({
  fusion: z.enum(FUSIONS).default('average').describe('how several sets of vectors become one'),
  positionEncoding: z.boolean().default(true).describe("add each word's position to its vector"),
  attention: z.boolean().default(true).describe('attend over the words'),
  /** Attention's time and memory grow with its square. */
  maxLength: z
    .int()
    .min(1)
    .max(4096)
    .default(256)
    .describe('words, or for an encoder tokens, of a text that are read'),
});
