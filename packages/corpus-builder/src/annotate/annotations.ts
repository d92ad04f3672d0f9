import { InputError, note, parseOptions } from '@covtinet/core';
import {
  controlShape,
  labelSpellings,
  readOptions,
  writeRows,
  type Answer,
  type OutputRow,
  type ReadOptions,
} from '@covtinet/datasets';
import { scoreAgreement, type Agreement } from '@covtinet/metrics';
import { z } from 'zod';
import { readSheet } from './sheet-rows.js';

const agreeSchema = z.strictObject({
  ...readOptions.shape,
  ...controlShape,
  /** Where to write the items that are in dispute, as a sheet for an expert. */
  out: z.string().optional(),
});

const mergeSchema = agreeSchema.omit({ out: true }).extend({
  /** A sheet whose labels overrule the annotators'. */
  expert: z.string().optional(),
  force: z.boolean().optional(),
});

export type AgreeOptions = z.input<typeof agreeSchema>;
export type MergeOptions = z.input<typeof mergeSchema>;

export interface MergeSummary {
  rows: number;
  unanimous: number;
  byExpert: number;
  byMajority: number;
  /** These two are left out. */
  disputed: number;
  unfinished: number;
}

/** One text, with each sheet's label of it, or '' where a sheet gives none. */
type Item = Answer & { labels: string[] };

async function readItems(files: readonly string[], options: ReadOptions): Promise<Item[]> {
  const sheets = await Promise.all(files.map((file) => readSheet(file, options)));
  const spell = labelSpellings(sheets.flatMap((sheet) => [...sheet.values()].map(({ label }) => label)));
  const bare = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '').normalize('NFC');
  const ids = new Set(sheets.flatMap((sheet) => [...sheet.keys()]));
  return [...ids].map((id) => {
    const answers = sheets.map((sheet) => sheet.get(id));
    const first = answers.find((answer) => answer?.text) ?? answers.find(Boolean)!;
    const odd = answers.findIndex(
      (answer) => answer?.text && answer.text !== first.text && bare(answer.text) !== bare(first.text!),
    );
    if (odd >= 0) {
      throw new InputError(
        'bad-data',
        `The id ${JSON.stringify(id)} has another text here than in an earlier sheet.`,
        {
          file: files[odd],
          line: answers[odd]!.line,
          remedy: 'Restore the text. If one column was sorted alone, undo that.',
        },
      );
    }
    return { ...first, labels: answers.map((answer) => (answer?.label ? spell(answer.label) : '')) };
  });
}

function requireAnnotators({ length }: readonly string[]): void {
  if (length < 2) throw new InputError('bad-option', 'Give the sheets of two annotators or more.');
}

const rowOf = ({ id, text, others }: Item, label: string): OutputRow => ({
  id,
  ...(text !== undefined && { text }),
  label,
  ...others,
});

/** Scores the agreement on the items that every annotator labelled. */
export async function agree(
  files: readonly string[],
  options: AgreeOptions = {},
): Promise<Agreement & { disputed: number }> {
  parseOptions(agreeSchema, options);
  requireAnnotators(files);
  const all = await readItems(files, options);
  const items = all.filter(({ labels }) => labels.every(Boolean));
  if (items.length === 0)
    throw new InputError('bad-data', 'No id has a label in every sheet.', {
      remedy: 'Check that the sheets are filled in, and have the same ids.',
    });
  if (items.length < all.length)
    note(
      options,
      `Left out ${all.length - items.length} of ${all.length} items, which not everyone labelled.`,
    );
  const disputed = items.filter(({ labels }) => new Set(labels).size > 1);
  if (options.out !== undefined) {
    const views = ({ labels }: Item): OutputRow =>
      Object.fromEntries(labels.map((label, index) => [`annotator_${index + 1}`, label]));
    // An existing sheet may hold the expert's work, so it is never replaced.
    await writeRows(options.out, [disputed.map((item) => ({ ...rowOf(item, ''), ...views(item) }))], {
      isOurs: () => false,
    });
  }
  return {
    ...scoreAgreement(files.map((_, sheet) => items.map(({ labels }) => labels[sheet]))),
    disputed: disputed.length,
  };
}

/** Writes each text with its label: the expert's if there is one, and otherwise that of most annotators. */
export async function merge(
  files: readonly string[],
  out: string,
  options: MergeOptions = {},
): Promise<MergeSummary> {
  const { expert, force } = parseOptions(mergeSchema, options);
  requireAnnotators(files);
  const inputs = expert === undefined ? files : [...files, expert];
  const summary = { rows: 0, unanimous: 0, byExpert: 0, byMajority: 0, disputed: 0, unfinished: 0 };
  const rows = (await readItems(inputs, options)).flatMap((item) => {
    const [labels, ruling] = [item.labels.slice(0, files.length), item.labels[files.length]];
    const leader = labels.find(
      (label) => label && 2 * labels.filter((other) => other === label).length > files.length,
    );
    if (ruling) summary.byExpert++;
    else if (leader) summary[new Set(labels).size === 1 ? 'unanimous' : 'byMajority']++;
    else summary[labels.every(Boolean) ? 'disputed' : 'unfinished']++;
    return ruling || leader ? [rowOf(item, ruling || leader!)] : [];
  });
  if (rows.length === 0) throw new InputError('bad-data', 'No item has a settled label.');
  // An annotator's sheet has the same columns as a merged file, and is told from one by this.
  const marked = rows.map((row) => ({ ...row, annotators: files.length }));
  await writeRows(out, [marked], { force, inputs, isOurs: (columns) => columns.includes('annotators') });
  return { ...summary, rows: rows.length };
}
