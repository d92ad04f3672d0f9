import { InputError, labelKey, listed, note } from '@covtinet/core';
import {
  findPair,
  namesBookkeeping,
  namesTitle,
  namesTitleOf,
  placeOf,
  rankOf,
  type Choice,
  type Role,
} from '@covtinet/text-files';
import { describeColumn, type Content } from './column-content.js';
import { isEmpty, type RawRow } from './formats/format.js';
import { type ReadSettings } from './options.js';
import { isIndicator } from './row-labels.js';
import type { Table } from './table.js';
import { findVerdicts } from './verdicts.js';

/** Which columns hold what, counting from 0. */
export interface Roles {
  text: number[];
  /** One column of names, several 0/1 columns, or none. */
  labels: number[];
  id?: number;
}

/** Chooses columns by the caller's word, then by name, then by content. It never settles a tie. */
class ColumnChooser {
  readonly #contents: Content[] = [];
  readonly #taken = new Set<number>();

  constructor(
    readonly table: Table,
    readonly rows: readonly RawRow[],
  ) {}

  content(column: number): Content {
    return (this.#contents[column] ??= describeColumn(this.rows, column));
  }

  take(column: number): number {
    this.#taken.add(column);
    return column;
  }

  free(): number[] {
    return [...this.table.columns.keys()].filter((column) => !this.#taken.has(column));
  }

  rank(column: number, role: Role): number {
    return rankOf(this.table.columns[column], role);
  }

  /** Those of `columns` whose names mark the role most surely. */
  named(role: Role, columns: number[]): number[] {
    const best = Math.min(...columns.map((column) => this.rank(column, role)));
    return best === Infinity ? [] : columns.filter((column) => this.rank(column, role) === best);
  }

  refuse(problem: string, role: Role): InputError {
    return new InputError('bad-column', `${problem} The columns are: ${listed(this.table.columns)}.`, {
      file: this.table.file,
      remedy: `Choose the ${role} with \`${role}Column\`, by name or number.`,
    });
  }

  asked(choice: Choice, role: Role): number {
    const column = placeOf(choice, this.table.columns);
    if (column < 0) throw this.refuse(`There is no column "${choice}".`, role);
    if (this.#taken.has(column)) throw this.refuse(`The column "${choice}" is chosen twice.`, role);
    return this.take(column);
  }

  only(columns: number[], role: Role): number {
    if (columns.length === 1) return this.take(columns[0]);
    if (columns.length === 0) throw this.refuse(`No column looks like the ${role}.`, role);
    throw this.refuse(`The ${role} could be any of ${listed(this.names(columns))}.`, role);
  }

  names(columns: number[]): string[] {
    return columns.map((column) => this.table.columns[column]);
  }

  /** The column of texts, behind that of their titles if those are to be read too. */
  texts(needsLabel: boolean): number[] {
    const free = this.free().filter((column) => !this.table.annotated?.has(this.table.columns[column]));
    const pair = findPair(this.names(free));
    if (pair) {
      throw new InputError(
        'bad-column',
        `The columns ${listed(pair)} are a pair of texts, but a model reads one.`,
        {
          file: this.table.file,
          remedy:
            'Choose one with `textColumn`, or both to read them as one text, which does not learn how they relate.',
        },
      );
    }
    const titled = this.titled(free, needsLabel);
    return titled?.map((column) => this.take(column)) ?? [this.only(this.textCandidates(free), 'text')];
  }

  /**
   * A title and its body. Their names decide that they belong together, and never their length or variety, so that a model
   * reads a new file as it read its training file.
   */
  titled(free: number[], needsLabel: boolean): number[] | undefined {
    const { columns } = this.table;
    const bodies = this.named(
      'text',
      free.filter((column) => this.isBody(column)),
    );
    if (bodies.length !== 1) return undefined;
    const title = free.find((column) => namesTitleOf(columns[column], columns[bodies[0]]));
    const isOnlyLabel =
      title !== undefined && needsLabel && free.length === 2 && this.content(title).categorical;
    return title === undefined || isOnlyLabel ? undefined : [title, bodies[0]];
  }

  /** A column such as `comments` or `review` may hold counts or ratings. */
  isBody(column: number): boolean {
    const rank = this.rank(column, 'text');
    if (rank === Infinity || namesTitle(this.table.columns[column])) return false;
    if (rank === 0) return true;
    const { verbal, values } = describeColumn(this.table.sample, column);
    return verbal || values.length === 0;
  }

  /** A column with no name and few cells holds what spilled over from an unquoted comma. */
  isSpill(column: number): boolean {
    return /^(column |Unnamed: )\d+$/.test(this.table.columns[column]) && this.content(column).filled < 0.25;
  }

  textCandidates(columns: number[]): number[] {
    const free = preferred(columns, (column) => !this.isSpill(column));
    if (free.length === 1) return free;
    const sure = free.filter((column) => this.rank(column, 'text') === 0);
    if (sure.length > 0) return sure;
    const verbal = free.filter((column) => this.content(column).verbal);
    const named = this.named('text', verbal);
    const unclaimed = verbal.filter(
      (column) => Math.min(this.rank(column, 'label'), this.rank(column, 'id')) === Infinity,
    );
    // A weak name, such as "title", has to win on content too.
    if (named.length > 0 && this.rank(named[0], 'text') < 2) return named;
    if (unclaimed.length === 0) return this.named('text', free);

    const varied = preferred(unclaimed, (column) => !this.content(column).categorical);
    const prose = preferred(varied, (column) => this.content(column).meanWords >= 2);
    const longest = Math.max(...prose.map((column) => this.content(column).meanLength));
    return prose.filter((column) => {
      const { meanLength, meanWords } = this.content(column);
      return meanWords >= 5 || meanLength > longest / 2;
    });
  }

  /** One column of names, or the 0/1 columns of the labels where no column of names is likelier. */
  labels(multiLabel: boolean): number[] {
    const annotated = this.annotated();
    if (annotated.length > 0) return [this.only(annotated, 'label')];
    const candidates = this.labelCandidates();
    const indicators = this.free().filter((column) => isIndicator(this.rows, column));
    const rivals = candidates.filter(
      (column) => this.rank(column, 'label') < Infinity || !(multiLabel || indicators.includes(column)),
    );
    const isSettled = rivals.length > 0 || (candidates.length === 1 && !multiLabel);
    if (isSettled || indicators.length < 2) return [this.only(candidates, 'label')];
    return indicators.map((column) => this.take(column));
  }

  /** The columns in which an annotation tool is known to put its answers. Prodigy's choices are in `accept`. */
  annotated(): number[] {
    const { columns, annotated } = this.table;
    const isChoice = (column: number): boolean =>
      columns[column] === 'accept' &&
      findVerdicts(this.table, this.rows) >= 0 &&
      this.content(column).values.some((cell) => cell !== '[]');
    return this.free().filter((column) => annotated?.has(columns[column]) || isChoice(column));
  }

  isBookkeeping(column: number): boolean {
    const { columns } = this.table;
    return (
      namesBookkeeping(columns[column]) || (columns[column] === 'answer' && columns.includes('_task_hash'))
    );
  }

  labelCandidates(): number[] {
    const filled = preferred(this.free(), (column) => this.rows.some(({ cells }) => !isEmpty(cells[column])));
    let columns = this.named('label', filled);
    if (columns.length === 0) {
      const unclaimed = filled.filter(
        (column) => this.rank(column, 'id') === Infinity && !this.isBookkeeping(column),
      );
      columns = unclaimed.filter((column) => this.content(column).categorical);
      // Too few rows for labels to repeat.
      if (columns.length === 0 && this.rows.length < 20) {
        columns = unclaimed.filter((column) => this.content(column).verbal || this.rows.length <= 2);
      }
      columns = preferred(columns, (column) => this.content(column).filled > 0.5);
    }
    // A class's name and its number are one label written twice, and the name is the more useful.
    if (columns.length < 2 || !columns.every((column) => this.mirrors(column, columns[0]))) return columns;
    return preferred(columns, (column) => !this.content(column).numeric).slice(0, 1);
  }

  /** Whether two columns sort the rows into the same groups. */
  mirrors(a: number, b: number): boolean {
    const groups = (...columns: number[]): number => {
      const spellings = new Set<string>();
      for (const { cells } of this.rows) {
        if (!isEmpty(cells[a]) && !isEmpty(cells[b]))
          spellings.add(columns.map((column) => cells[column]).join('\0'));
      }
      return new Set([...spellings].map((spelling) => spelling.split('\0').map(labelKey).join('\0'))).size;
    };
    const both = groups(a, b);
    return both === groups(a) && both === groups(b);
  }

  id(): number | undefined {
    const free = this.free();
    const [named] = this.named('id', free);
    if (named !== undefined || free[0] !== 0 || !/^(column 1|Unnamed: 0)$/.test(this.table.columns[0]))
      return named;
    const { numeric, values } = this.content(0);
    return numeric && new Set(values).size > 0.9 * values.length ? 0 : undefined;
  }
}

/** Those that pass the test, or all if none does. */
function preferred(columns: number[], test: (column: number) => boolean): number[] {
  return columns.some(test) ? columns.filter(test) : columns;
}

/** Finds the text, the id if any, and the label if `labelled`, judging by `rows`. */
export function findRoles(
  table: Table,
  rows: readonly RawRow[],
  settings: ReadSettings,
  labelled: boolean,
): Roles {
  const chooser = new ColumnChooser(table, rows);
  const { textColumn, labelColumn, multiLabel } = settings;
  const askedText = textColumn.map((choice) => chooser.asked(choice, 'text'));
  // A file to predict on need not have the label column that training was told of.
  const askedLabels = labelColumn
    .filter((choice) => labelled || placeOf(choice, table.columns) >= 0)
    .map((choice) => chooser.asked(choice, 'label'));
  if (labelled && askedLabels.length > 1 && !askedLabels.every((column) => isIndicator(rows, column))) {
    throw chooser.refuse('Several label columns must each hold only 0 and 1.', 'label');
  }
  const needsLabel = labelled && askedLabels.length === 0;
  const text = askedText.length > 0 ? askedText : chooser.texts(needsLabel);
  const labels = needsLabel ? chooser.labels(multiLabel) : askedLabels;
  const id = chooser.id();

  const obvious = (role: Role, column?: number): boolean =>
    column === undefined || chooser.rank(column, role) === 0;
  const guessed =
    (textColumn.length === 0 && !obvious('text', text[0])) ||
    (askedLabels.length === 0 && !obvious('label', labels[0]));
  if (guessed && table.columns.length > (labelled ? 2 : 1)) {
    const source = labelled ? ` and the label from ${listed(chooser.names(labels))}` : '';
    const columns = chooser.names(text).map((name) => listed([name]));
    note(settings, `${table.file}: taking the text from ${columns.join(' followed by ')}${source}.`);
  }
  return { text, labels, id };
}

export function textOf({ cells }: RawRow, { text }: Roles): string {
  if (text.length === 1) return cells[text[0]] ?? '';
  return text
    .map((column) => cells[column])
    .filter((cell) => !isEmpty(cell))
    .join(' ');
}

export function idOf({ cells }: RawRow, { id }: Roles): string | undefined {
  return (id !== undefined && cells[id]?.trim()) || undefined;
}

/** Finds the id and the label of an annotator's sheet, and the text if it has one. */
export function findAnswerRoles(
  table: Table,
  rows: readonly RawRow[],
  { textColumn, labelColumn }: ReadSettings,
): { id: number; label: number; text?: number } {
  const chooser = new ColumnChooser(table, rows);
  const [askedText, askedLabel] = [
    textColumn[0] && chooser.asked(textColumn[0], 'text'),
    labelColumn[0] && chooser.asked(labelColumn[0], 'label'),
  ];
  const [first] = chooser.free();
  const id =
    chooser.id() ??
    (chooser.rank(first ?? 0, 'label') === Infinity && chooser.rank(first ?? 0, 'text') === Infinity
      ? first
      : undefined);
  if (id === undefined)
    throw new InputError(
      'bad-column',
      `No column looks like the id. The columns are: ${listed(table.columns)}.`,
      { file: table.file, remedy: 'Call it "id".' },
    );
  chooser.take(id);
  const named = chooser.named('label', chooser.free());
  const label =
    askedLabel ??
    chooser.only(
      named.length > 0 ? named : chooser.free().length === 1 ? chooser.free() : chooser.labelCandidates(),
      'label',
    );
  const text = askedText ?? chooser.named('text', chooser.free())[0];
  return { id, label: label as number, text: text as number | undefined };
}
