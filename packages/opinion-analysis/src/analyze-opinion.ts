import {
  InputError,
  labelKey,
  labelsOf,
  listed,
  note,
  oneOrMany,
  parseOptions,
  type AnyExample,
  type Classifier,
  type Prediction,
  type RunControl,
} from '@covtinet/core';
import {
  controlShape,
  expandPaths,
  matchLabels,
  namesLabel,
  readExamples,
  readOptions,
  readOptionsOf,
  readRows,
  type ReadOptions,
  type Row,
} from '@covtinet/datasets';
import { scoreClassification, scoreMultiLabel, type ClassificationScores } from '@covtinet/metrics';
import { spellingKey } from '@covtinet/task';
import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { aspectFinder, COVID_ASPECTS } from './aspects.js';
import { DATE_ORDERS, DateColumn, findDateColumn } from './dates.js';
import { readLexicon } from './lexicon.js';
import { partMonths, type PartMonths } from './part-months.js';
import { readSeries, SERIES_KINDS, type Series } from './series.js';
import { GroupTally, readText, type TextGroup } from './text-group.js';

export const opinionOptions = z.object({
  /** Aspect → its keywords and hashtags. */
  aspects: z.record(z.string(), z.array(z.string())).default(COVID_ASPECTS),
  dateColumn: z.union([z.string(), z.int().min(1)]).optional(),
  dateOrder: z.enum(DATE_ORDERS).optional(),
  /** Dated tables of numbers, such as cases and deaths, to set beside the months. */
  series: oneOrMany(z.string()).default([]),
  seriesKind: z.enum(SERIES_KINDS).default('auto'),
  seriesDateOrder: z.enum(DATE_ORDERS).optional(),
  /** An XML lexicon, such as TextBlob's. */
  lexicon: z.string().optional(),
  /** The label that the `filter` model gives to the texts to keep. */
  filterLabel: z.string().default('informative'),
  /** Read about this many texts, evenly spaced. */
  sample: z.int().min(1).optional(),
});

const classifier = z.custom<Classifier>(
  (value) => typeof Object(value).predict === 'function',
  'expected a model',
);

const schema = z.strictObject({
  ...opinionOptions.shape,
  ...readOptions.shape,
  ...controlShape,
  /** Gives each text its sentiment. Without it, the lexicon does. */
  model: classifier.optional(),
  /** Chooses the texts whose sentiment counts. */
  filter: classifier.optional(),
});

export type OpinionOptions = z.input<typeof schema>;

export interface Opinion {
  labels: string[];
  /** Texts by aspect and month (YYYY-MM, or null with no date). The aspect null is every text. */
  cells: { aspect: string | null; month: string | null; texts: number; counts: number[] }[];
  series: Series[];
  /** All the texts, then those that the filter kept. */
  groups: TextGroup[];
  /** Where the data has labels, the model's scores on each aspect. */
  scores: { aspect: string | null; scores: ClassificationScores }[];
  /** What was read, and by what. Absent from older results. */
  source?: {
    files: string[];
    /** How many texts the files hold, of which a `sample` reads fewer. */
    texts: number;
    /** The kinds of the models, and the name of the lexicon's file. */
    model?: string;
    filter?: string;
    lexicon?: string;
    /** Every aspect that was looked for. */
    aspects: string[];
    partMonths: PartMonths;
    /** What was left out, in sentences. */
    omissions: string[];
  };
}

type Settings = z.output<typeof opinionOptions>;
/** Enough texts at a time to keep a model's threads busy. */
const BATCH = 2048;

/** A first pass, so that a bad date is refused before any prediction. */
async function survey(
  files: string[],
  { dateColumn, dateOrder }: Settings,
  reading: ReadOptions,
): Promise<{
  texts: number;
  isLabelled: boolean;
  days: Set<string>;
  monthOf(file: string, row: Row): string | null;
}> {
  const [dates, columns] = [new DateColumn('dateOrder', dateOrder), new Map<string, string | undefined>()];
  // Until the order of day and month is settled, a day is kept as one of the cells that name it.
  const dayCells = new Map<string, string>();
  let [texts, isLabelled] = [0, true];
  for (const file of files) {
    for await (const rows of readRows(file, reading)) {
      for (const { cells, line, text } of rows) {
        if (!columns.has(file)) {
          columns.set(file, findDateColumn(Object.keys(cells), file, dateColumn));
          isLabelled &&= Object.keys(cells).some(namesLabel);
        }
        if (text.trim() === '') continue;
        texts++;
        const value = cells[columns.get(file)!] ?? '';
        const { dmy, mdy } = dates.see({ value, file, line });
        dayCells.set(`${dmy} ${mdy}`, value);
      }
    }
  }
  if (texts === 0) throw new InputError('bad-data', 'There are no texts.', { file: files.join(', ') });
  const dayOf = dates.reader();
  const monthOf = (file: string, { cells }: Row): string | null =>
    dayOf(cells[columns.get(file)!] ?? '')?.slice(0, 7) ?? null;
  const days = new Set([...dayCells.values()].flatMap((value) => dayOf(value) ?? []));
  return { texts, isLabelled, days, monthOf };
}

function keptLabel({ labels }: Classifier, wanted: string): string {
  const label = labels.find((name) => labelKey(name) === labelKey(wanted));
  if (label !== undefined) return label;
  throw new InputError('bad-option', `The filter has no label "${wanted}".`, {
    remedy: `Set \`filterLabel\` to one of: ${labels.join(', ')}.`,
  });
}

/** The model's labels for each labelled text, once it has been asked, so that it is asked only once. */
type Answered = Map<string, readonly string[] | undefined>;

async function scoreAspects(
  model: Classifier,
  examples: AnyExample[],
  answered: Answered,
  aspectsOf: (text: string) => (string | null)[],
  control: RunControl,
): Promise<Opinion['scores']> {
  const unasked = [...answered].filter(([, labels]) => !labels).map(([text]) => text);
  (await model.predict(unasked, control)).forEach((answer, row) =>
    answered.set(unasked[row], labelsOf(answer)),
  );
  const members = new Map<string | null, number[]>();
  examples.forEach(({ text }, row) =>
    aspectsOf(text).forEach((aspect) => members.getOrInsertComputed(aspect, () => []).push(row)),
  );
  return [...members].map(([aspect, rows]) => {
    const expected = rows.map((row) => labelsOf(examples[row]));
    const predicted = rows.map((row) => answered.get(examples[row].text)!);
    const scores = model.multiLabel
      ? scoreMultiLabel(expected, predicted, model.labels)
      : scoreClassification(expected.flat(), predicted.flat(), model.labels);
    return { aspect, scores };
  });
}

/** Counts sentiment by aspect and month, as BERT-BiLSTM's paper does, and lexicon polarity, as MVEDL's does. */
export async function analyzeOpinion(
  paths: string | readonly string[],
  options: OpinionOptions = {},
): Promise<Opinion> {
  const settings = parseOptions(schema, options);
  const { model, filter, seriesKind, seriesDateOrder, encoding, signal, onProgress } = settings;
  const files = await expandPaths(paths);
  const kept = filter && keptLabel(filter, settings.filterLabel);
  const lexicon = settings.lexicon === undefined ? undefined : await readLexicon(settings.lexicon);
  const series: Series[] = [];
  const omissions: string[] = [];
  const omit = (sentence: string): void => {
    omissions.push(sentence);
    note(options, sentence);
  };
  for (const file of settings.series.length > 0 ? await expandPaths(settings.series) : []) {
    const { found, unused } = await readSeries(file, {
      seriesKind,
      seriesDateOrder,
      encoding,
      signal,
      onProgress,
    });
    series.push(...found);
    if (unused.length > 0)
      omit(`Left out of ${basename(file)}, as it is not mostly numbers: ${listed(unused)}.`);
  }
  const { texts, isLabelled, days, monthOf } = await survey(files, settings, readOptionsOf(options));
  const findAspects = aspectFinder(settings.aspects);
  const aspectsOf = (text: string): (string | null)[] => [null, ...findAspects(text)];
  const share = Math.min(1, (settings.sample ?? texts) / texts);
  const isSampled = (index: number): boolean => Math.floor((index + 1) * share) > Math.floor(index * share);

  let labelled: AnyExample[] = [];
  const isAsked = settings.labelColumn.length > 0;
  if (model && (isLabelled || isAsked)) {
    const reading = { ...readOptionsOf(options), multiLabel: Boolean(model.multiLabel) };
    const examples = await readExamples(files, reading).catch((error: unknown) => {
      // A column such as "tags" need not hold this model's labels.
      if (isAsked || !(error instanceof InputError)) throw error;
      omit(`The model is not scored. ${error.problem}`);
      return [];
    });
    const known = new Set(model.labels.map(spellingKey));
    const sampled = examples.filter((_, index) => isSampled(index));
    labelled = matchLabels(
      sampled.filter((example) => labelsOf(example).every((label) => known.has(spellingKey(label)))),
      model.labels,
    );
    if (labelled.length < sampled.length)
      omit(
        `${sampled.length - labelled.length} texts have a label that the model lacks, and are not scored.`,
      );
  }

  const answered: Answered = new Map(labelled.map(({ text }) => [text, undefined]));
  const labels = model ? [...model.labels] : ['positive', 'neutral', 'negative'];
  const groups = ['all', ...(kept === undefined ? [] : [kept])].map((name) => new GroupTally(name));
  const cells = new Map<string, Opinion['cells'][number]>();
  let [batch, seen, done] = [[] as { text: string; month: string | null }[], 0, 0];
  async function count(): Promise<void> {
    const ask = (asked: Classifier | undefined, rows: typeof batch): Promise<Prediction[]> | undefined =>
      asked?.predict(
        rows.map(({ text }) => text),
        { signal },
      );
    // The lexicon works here while the first model works on its threads.
    const [first, read] = await Promise.all([
      ask(filter ?? model, batch),
      setImmediate().then(() => batch.map((row) => ({ ...row, reading: readText(row.text, lexicon) }))),
    ]);
    const chosen = read.filter((_, row) => !filter || labelsOf(first![row]).includes(kept!));
    [read, chosen].forEach((rows, group) => rows.forEach(({ reading }) => groups[group]?.add(reading)));
    const answers = filter ? await ask(model, chosen) : first;
    chosen.forEach(({ text, month, reading }, row) => {
      if (answers && answered.has(text)) answered.set(text, labelsOf(answers[row]));
      for (const aspect of aspectsOf(text)) {
        const key = JSON.stringify([month, aspect]);
        const cell = cells.getOrInsertComputed(key, () => ({
          aspect,
          month,
          texts: 0,
          counts: labels.map(() => 0),
        }));
        cell.texts++;
        for (const label of answers ? labelsOf(answers[row]) : [reading.polarity])
          cell.counts[labels.indexOf(label)]++;
      }
    });
    done += batch.length;
    batch = [];
    onProgress?.({
      type: 'progress',
      stage: 'Reading opinions',
      done,
      total: Math.round(share * texts),
      unit: 'texts',
    });
  }
  for (const file of files) {
    for await (const rows of readRows(file, { ...readOptionsOf(options), onProgress: undefined })) {
      for (const row of rows)
        if (row.text.trim() !== '' && isSampled(seen++))
          batch.push({ text: row.text, month: monthOf(file, row) });
      if (batch.length >= BATCH) await count();
    }
  }
  await count();
  return {
    labels,
    cells: [...cells.keys()].sort().map((key) => cells.get(key)!),
    series,
    groups: groups.map((group) => group.finish()),
    scores: model ? await scoreAspects(model, labelled, answered, aspectsOf, { signal, onProgress }) : [],
    source: {
      files: files.map((file) => basename(file)),
      texts,
      model: model?.kind,
      filter: filter?.kind,
      lexicon: settings.lexicon && basename(settings.lexicon),
      aspects: Object.keys(settings.aspects),
      partMonths: partMonths(days),
      omissions,
    },
  };
}
