import { InputError, listed, note, oneOrMany, parseCall, type RunControl } from '@covtinet/core';
import {
  expandPaths,
  readOptions,
  readRows,
  type Place,
  type ReadOptions,
  type Row,
} from '@covtinet/datasets';
import { placeOf } from '@covtinet/text-files';
import { z } from 'zod';
import { sheetShape, sheetsFor } from './annotation-sheets.js';
import type { Predictor } from './log-odds.js';
import { suggest, suggestOptions, type Suggestion } from './suggest.js';

const schema = z.strictObject({
  ...readOptions.omit({ multiLabel: true }).shape,
  ...sheetShape,
  count: suggestOptions.shape.count,
  /** Files whose texts are left out, beside those that the model was trained on. */
  labelled: oneOrMany(z.string()).optional(),
});

export type SuggestFilesOptions = z.input<typeof schema> & RunControl;
export type SuggestedRow = Suggestion & Place & { id?: string };

type PoolRow = Place & Pick<Row, 'text' | 'id'> & { hasLabel: boolean };

/** Only a column that is asked for, or called `label`, counts: a pool's `tags` or `topic` may be anything. */
function hasLabel({ cells }: Row, asked: (string | number)[], file: string): boolean {
  const names = Object.keys(cells);
  const places = (asked.length > 0 ? asked : ['label', 'labels']).map((name) => placeOf(name, names));
  if (asked.length > 0 && places.includes(-1))
    throw new InputError('bad-option', `\`labelColumn\` names no column. The columns are ${listed(names)}.`, {
      file,
    });
  return places.some((place) => place >= 0 && cells[names[place]].trim() !== '');
}

async function readPool(
  pool: string | readonly string[],
  options: ReadOptions & { labelColumn: (string | number)[] },
): Promise<PoolRow[]> {
  const rows: PoolRow[] = [];
  for (const file of await expandPaths(pool)) {
    let row = 0;
    for await (const chunk of readRows(file, options)) {
      for (const found of chunk) {
        const { text, id, line } = found;
        rows.push({ text, id, file, row: ++row, line, hasLabel: hasLabel(found, options.labelColumn, file) });
      }
    }
  }
  return rows;
}

/** `suggest`, on tables or files of one text a line. `sheets` lists the sheets that it wrote. */
export async function suggestFiles(
  model: Predictor,
  pool: string | readonly string[],
  options?: SuggestFilesOptions,
): Promise<{ suggestions: SuggestedRow[]; sheets: string[] }> {
  const { settings, control } = parseCall(schema, options);
  const { count, labelled: labelledFiles, sheets: folder, annotators, format, ...reading } = settings;
  const sheets = await sheetsFor({ sheets: folder, annotators, format });
  const rows = (await readPool(pool, { ...reading, ...control })).filter(({ text }) => text.trim() !== '');
  if (rows.length === 0) throw new InputError('bad-data', 'The pool has no texts.');

  let labelled = rows.filter((row) => row.hasLabel).map(({ text }) => text);
  if (labelled.length === rows.length && reading.labelColumn.length === 0) {
    note(control, 'Every row of the pool has a label, so these are taken for guesses and ignored.');
    labelled = [];
  }
  if (labelledFiles) {
    const own = { textColumn: reading.textColumn, encoding: reading.encoding, ...control };
    for await (const chunk of readRows(labelledFiles, own)) for (const { text } of chunk) labelled.push(text);
  }

  const chosen = await suggest(
    model,
    rows.map(({ text }) => text),
    {
      count,
      labelled: labelledFiles || labelled.length > 0 ? labelled : undefined,
      ...control,
    },
  );
  const suggestions = chosen.map((suggestion) => {
    const { file, row, line, id } = rows[suggestion.row - 1];
    return { ...suggestion, row, file, line, id };
  });
  if (!sheets || suggestions.length === 0) return { suggestions, sheets: [] };
  await sheets.write(
    suggestions.map(({ text, id }) => ({ text, ...(id !== undefined && { source_id: id }) })),
  );
  return { suggestions, sheets: sheets.files };
}
