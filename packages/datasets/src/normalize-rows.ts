import { PRESETS } from '@covtinet/task';
import { looksLikeBijoy } from '@covtinet/bengali-normalizer';
import { counted, InputError, note, parseOptions } from '@covtinet/core';
import type { Readable } from 'node:stream';
import { z } from 'zod';
import { controlShape, readOptions, readOptionsOf } from './options.js';
import { readRows } from './read-rows.js';

const schema = z.strictObject({
  ...readOptions.shape,
  ...controlShape,
  preset: z.enum(PRESETS).optional(),
  stopWords: z.union([z.boolean(), z.array(z.string())]).optional(),
});

export type NormalizeRowsOptions = z.input<typeof schema>;

/** Streams each row's normalised text, in chunks. Bijoy text is named, and `bclean` refuses to empty it. */
export async function* normalizeRows(
  input: string | readonly string[] | Readable,
  options: NormalizeRowsOptions = {},
): AsyncGenerator<string[]> {
  const settings = parseOptions(schema, options);
  // The presets bring word lists that other readers need not wait for.
  const { cleanText } = await import('@covtinet/task/presets');
  const file = typeof input === 'string' ? input : undefined;
  let [emptied, named] = [0, settings.preset === 'none'];
  for await (const rows of readRows(input, readOptionsOf(options))) {
    yield rows.map(({ text, line }) => {
      const normal = cleanText(text, settings).replace(/\s+/g, ' ').trim();
      if (!named && looksLikeBijoy(text)) {
        const problem = `The text on line ${line} looks like Bijoy-encoded Bengali, which is stored as Latin letters.`;
        const error = new InputError('bad-data', problem, { file, remedy: 'Convert it to Unicode first.' });
        if (settings.preset === 'bclean') throw error;
        note(options, error.message);
        named = true;
      }
      if (normal === '' && text.trim() !== '') emptied++;
      return normal;
    });
  }
  if (emptied > 0) note(options, `No word is left of ${counted(emptied, 'text')}.`);
}
