import { splitSentences, tokenize } from '@covtinet/bengali-normalizer';
import { InputError, labelsOf, note, parseOptions } from '@covtinet/core';
import {
  controlShape,
  labelSpellings,
  namesLabel,
  readOptionsOf,
  readLabelled,
  readOptions,
  readRows,
  type ReadOptions,
} from '@covtinet/datasets';
import { z } from 'zod';

export interface TextStatistics {
  texts: number;
  sentences: number;
  words: number;
  distinctWords: number;
  wordsPerText: Range;
  wordsPerSentence: Range;
  /** Domain → texts, from the commonest. */
  domains: Record<string, number>;
}
type Range = Record<'least' | 'mean' | 'most', number>;

export interface CorpusStatistics {
  all: TextStatistics;
  perLabel: Record<string, TextStatistics>;
}

const schema = z.strictObject({
  ...readOptions.shape,
  ...controlShape,
  /** The column that names a text's domain or holds its address. By default `domain`, `url` or `source`. */
  domainColumn: z.string().optional(),
});

export type StatisticsOptions = z.input<typeof schema>;

class Sizes {
  count = 0;
  total = 0;
  #least = Infinity;
  #most = 0;

  add(size: number): void {
    this.count++;
    this.total += size;
    [this.#least, this.#most] = [Math.min(this.#least, size), Math.max(this.#most, size)];
  }

  get range(): Range {
    return {
      least: Math.min(this.#least, this.#most),
      mean: this.total / Math.max(1, this.count),
      most: this.#most,
    };
  }
}

class Counter {
  readonly #texts = new Sizes();
  readonly #sentences = new Sizes();
  readonly #words = new Set<string>();
  readonly #domains = new Map<string, number>();

  add(sentences: string[][], domain?: string): void {
    this.#texts.add(sentences.reduce((total, { length }) => total + length, 0));
    for (const words of sentences) {
      this.#sentences.add(words.length);
      for (const word of words) this.#words.add(word);
    }
    if (domain) this.#domains.set(domain, (this.#domains.get(domain) ?? 0) + 1);
  }

  get statistics(): TextStatistics {
    return {
      ...{
        texts: this.#texts.count,
        sentences: this.#sentences.count,
        words: this.#texts.total,
        distinctWords: this.#words.size,
      },
      ...{ wordsPerText: this.#texts.range, wordsPerSentence: this.#sentences.range },
      domains: Object.fromEntries([...this.#domains].sort((a, b) => b[1] - a[1])),
    };
  }
}

function domainOf(cells: Record<string, string>, asked?: string): string | undefined {
  const names = Object.keys(cells);
  const column = (asked ? [asked] : ['domain', 'url', 'source'])
    .map((wanted) => names.find((name) => name.toLowerCase() === wanted.toLowerCase()))
    .find(Boolean);
  if (asked && !column)
    throw new InputError(
      'bad-column',
      `There is no column "${asked}". The columns are: ${names.join(', ')}.`,
    );
  const value = column && cells[column].trim();
  return value && /^https?:/i.test(value) && URL.canParse(value)
    ? new URL(value).hostname.replace(/^www\./, '')
    : value;
}

async function hasLabels(paths: string | readonly string[], options: ReadOptions): Promise<boolean> {
  if (options.multiLabel || [options.labelColumn ?? []].flat().length > 0) return true;
  for await (const [{ cells }] of readRows(paths, { ...readOptionsOf(options), onProgress: undefined }))
    return Object.keys(cells).some(namesLabel);
  return false;
}

/** The counts of the CovTiNet paper's Table 1, for the whole corpus and for each label. */
export async function corpusStatistics(
  paths: string | readonly string[],
  options: StatisticsOptions = {},
): Promise<CorpusStatistics> {
  const { domainColumn } = parseOptions(schema, options);
  const all = new Counter();
  const perLabel = new Map<string, Counter>();
  function add(text: string, cells: Record<string, string>, labels: string[]): void {
    const sentences = splitSentences(text)
      .map((sentence) => tokenize(sentence))
      .filter(({ length }) => length > 0);
    const counters = labels.map((label) => perLabel.getOrInsertComputed(label, () => new Counter()));
    for (const counter of [all, ...counters]) counter.add(sentences, domainOf(cells, domainColumn));
  }
  if (await hasLabels(paths, options)) {
    const { examples, cells } = await readLabelled(paths, readOptionsOf(options), { keepCells: true });
    const spell = labelSpellings(examples.flatMap(labelsOf));
    examples.forEach((example, index) => add(example.text, cells[index], labelsOf(example).map(spell)));
  } else {
    note(
      options,
      'No column is named as a label, so the texts are counted together. Choose one with `labelColumn`.',
    );
    for await (const rows of readRows(paths, readOptionsOf(options)))
      for (const { text, cells } of rows) if (text.trim()) add(text, cells, []);
  }
  const labels = [...perLabel.keys()].sort();
  return {
    all: all.statistics,
    perLabel: Object.fromEntries(labels.map((label) => [label, perLabel.get(label)!.statistics])),
  };
}
