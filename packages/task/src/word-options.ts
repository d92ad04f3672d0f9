import { PRESETS } from '@covtinet/core/choices';
import { z } from 'zod';

export { PRESETS };
export type Preset = (typeof PRESETS)[number];

export const presetOption = z.enum(PRESETS).describe('how a text is cleaned');

/** How a text becomes words. */
export const wordOptions = z.object({
  normalize: presetOption.default('standard'),
  /** Negations stay. A program may give a list of its own. */
  stopWords: z
    .union([z.boolean(), z.array(z.string())])
    .default(false)
    .describe('drop Bengali stop words'),
});
