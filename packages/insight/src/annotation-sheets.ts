import type { SheetOptions } from '@covtinet/corpus-builder';
import { InputError, parseOptions } from '@covtinet/core';
import { z } from 'zod';

/** `corpus-builder` checks the last two, and loads only if sheets are asked for. */
export const sheetShape = {
  /** A folder for the annotation sheets that `merge`, of `@covtinet/corpus-builder`, reads. */
  sheets: z.string().optional(),
  annotators: z.custom<SheetOptions['annotators']>().optional(),
  format: z.custom<SheetOptions['format']>().optional(),
};

type Sheets = ReturnType<typeof import('@covtinet/corpus-builder').planSheets>;

/** Call this before any long work, since it refuses sheets that exist. */
export async function sheetsFor({
  sheets,
  ...given
}: z.output<z.ZodObject<typeof sheetShape>>): Promise<Sheets | undefined> {
  if (sheets !== undefined) {
    const { planSheets, sheetOptions } = await import('@covtinet/corpus-builder');
    return planSheets(sheets, parseOptions(sheetOptions, given));
  }
  if (given.annotators === undefined && given.format === undefined) return undefined;
  throw new InputError('bad-option', '`annotators` and `format` are for `sheets`.', {
    remedy: 'Name their folder.',
  });
}
