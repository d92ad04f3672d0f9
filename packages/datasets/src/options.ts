import { oneOrMany, parseCall, type RunControl } from '@covtinet/core';
import { isEncoding } from '@covtinet/text-files';
import { z } from 'zod';

const choice = z.union([z.string().min(1), z.int().min(1)]);

const choices = oneOrMany(choice).default([]);

/** How a file is read. Functions that read files spread its shape into their own options. */
export const readOptions = z.object({
  /** Several columns are joined with a space. */
  textColumn: choices,
  /** Several columns are 0/1 columns, one for each label. */
  labelColumn: choices,
  /** Whether a text may have any number of labels. */
  multiLabel: z.boolean().default(false),
  sheet: choice.optional(),
  /** The part to read of a file or folder that holds several, such as `train`. */
  split: z.string().min(1).optional(),
  /** Of files that are not UTF-8, such as `windows-1256`. By default it is guessed. */
  encoding: z
    .string()
    .refine(isEncoding, 'expected the name of an encoding, such as windows-1252')
    .optional(),
});

/** For a strict schema, which would otherwise refuse these two. */
export const controlShape = {
  signal: z.custom<RunControl['signal']>().optional(),
  onProgress: z.custom<RunControl['onProgress']>().optional(),
};

export type ReadOptions = z.input<typeof readOptions> & RunControl;
export type ReadSettings = z.output<typeof readOptions> & RunControl;

/** Those of a job's options that are about reading. */
export function readOptionsOf(options: ReadOptions = {}): ReadOptions {
  const { textColumn, labelColumn, multiLabel, sheet, split, encoding, signal, onProgress } = options;
  return { textColumn, labelColumn, multiLabel, sheet, split, encoding, signal, onProgress };
}

const strictOptions = readOptions.strict();

export function readSettings(options: ReadOptions = {}): ReadSettings {
  const { settings, control } = parseCall(strictOptions, options);
  return { ...settings, ...control };
}
