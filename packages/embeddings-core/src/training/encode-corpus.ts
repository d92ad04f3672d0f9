import { looksLikeBijoy } from '@covtinet/bengali-normalizer';
import { InputError, parseOptions, type RunControl } from '@covtinet/core';
import { wordsOf } from '@covtinet/task/presets';
import { closeSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import type { z } from 'zod';
import { EncodedCorpus, type CorpusSettings } from './encoded-corpus.js';
import { readAt, writeAt } from './file-ranges.js';
import { corpusSchema } from './options.js';
import { explainSpillError, openSpillFile } from './spill-file.js';
import { isSpace, LINE_END, TokenWriter } from './token-writer.js';

/** A path or glob of plain text or tables; documents in memory; or lines that are already tokenised. */
export type CorpusSource =
  | string
  | { texts: Iterable<string> | AsyncIterable<string> }
  | { sentences: Iterable<readonly string[]> | AsyncIterable<readonly string[]> };

export type Corpus = EncodedCorpus | CorpusSource | readonly CorpusSource[];

export type CorpusOptions = z.input<typeof corpusSchema> & RunControl;

/** The characters, or tokens, handled between two turns of the event loop. */
const SLICE = 2 ** 18;
const DROPPED = -2;

/** Reads and tokenises the sources once, for any number of trainers. Dispose of the result after use. */
export async function encodeCorpus(
  sources: CorpusSource | readonly CorpusSource[],
  options: CorpusOptions = {},
): Promise<EncodedCorpus> {
  const settings = parseOptions(corpusSchema, options);
  const { normalize: preset, stopWords } = settings;
  const file = openSpillFile();
  const writer = new TokenWriter(file, (text) => wordsOf(text, { preset, stopWords }));
  try {
    const opening = await writeTokens([sources].flat(), writer, settings, options);
    const { ids, words } = chooseWords(writer, settings);
    if (words.length === 0) throw emptyVocabulary(writer.words.size, opening, settings);
    const length = await renumber(file, writer, ids, options.signal);
    const counts = Float64Array.from(ids, (id) => writer.counts[id]);
    return new EncodedCorpus({ file, length, words, counts, settings });
  } catch (error) {
    closeSync(file);
    throw explainSpillError(error);
  } finally {
    writer.dispose();
  }
}

async function* documentsOf(
  source: CorpusSource,
  { textColumn, sheet }: CorpusSettings,
  { signal, onProgress }: RunControl,
): AsyncIterable<(string | readonly string[])[]> {
  if (typeof source === 'string') {
    const { readCorpus } = await import('@covtinet/text-files');
    return yield* readCorpus(
      source,
      {
        textColumn,
        sheet,
        signal,
        onProgress: (event) => event.type === 'note' && onProgress?.(event),
      },
      () => import('@covtinet/datasets'),
    );
  }
  const documents = source && ('texts' in source ? source.texts : source.sentences);
  if (typeof documents !== 'object') {
    throw new InputError('bad-option', 'A corpus is a path, { texts: [...] } or { sentences: [[...]] }.');
  }
  for await (const document of documents) yield [document];
}

/** Returns the first characters of the corpus, which may explain why it gave no words. */
async function writeTokens(
  sources: CorpusSource[],
  writer: TokenWriter,
  settings: CorpusSettings,
  control: RunControl,
): Promise<string> {
  let opening = '';
  let handled = 0;
  const pause = async (): Promise<void> => {
    handled = 0;
    control.onProgress?.({ type: 'progress', stage: 'Reading', done: writer.length, unit: 'words' });
    await setImmediate();
    control.signal?.throwIfAborted();
  };
  control.signal?.throwIfAborted();
  for (const source of sources) {
    for await (const documents of documentsOf(source, settings, control)) {
      for (const document of documents) {
        if (typeof document === 'string' && opening.length < 1000) opening += ` ${document.slice(0, 1000)}`;
        for (let start = 0, end; start < document.length; start = end) {
          end = addSlice(writer, document, start);
          if ((handled += end - start) >= SLICE) await pause();
        }
        writer.endLine();
      }
    }
  }
  writer.flush();
  return opening;
}

/** Adds about `SLICE` characters or words of a document, and returns where they end. */
function addSlice(writer: TokenWriter, document: string | readonly string[], start: number): number {
  let end = Math.min(document.length, start + SLICE);
  if (typeof document === 'string') {
    while (end < document.length && !isSpace(document.charCodeAt(end))) end++;
    writer.addText(document.slice(start, end));
  } else {
    for (let at = start; at < end; at++) if (document[at] !== '') writer.addWord(document[at]);
  }
  return end;
}

/** The words to train, most frequent first, then in the order that they were first seen. */
function chooseWords(
  { words, counts }: TokenWriter,
  { minCount, keep }: CorpusSettings,
): { ids: number[]; words: string[] } {
  const kept = new Set(keep);
  const ids: number[] = [];
  for (let id = 0; id < words.size; id++) {
    if (counts[id] >= minCount || (kept.size > 0 && kept.has(words.get(id)))) ids.push(id);
  }
  ids.sort((a, b) => counts[b] - counts[a] || a - b);
  return { ids, words: ids.map((id) => words.get(id)) };
}

/** Rewrites the file in place with each word's rank, without rare words or empty lines. Returns its length. */
async function renumber(
  file: number,
  writer: TokenWriter,
  ids: number[],
  signal?: AbortSignal,
): Promise<number> {
  const ranks = new Int32Array(writer.words.size).fill(DROPPED);
  ids.forEach((id, rank) => (ranks[id] = rank));
  const buffer = new Int32Array(Math.min(SLICE, writer.length));
  let length = 0;
  let previous = LINE_END;
  for (let start = 0; start < writer.length; start += SLICE) {
    const tokens = buffer.subarray(0, Math.min(SLICE, writer.length - start));
    readAt(file, tokens, 4 * start);
    const kept = keepRanks(tokens, ranks, previous);
    if (kept > 0) previous = tokens[kept - 1];
    writeAt(file, tokens.subarray(0, kept), 4 * length);
    length += kept;
    await setImmediate();
    signal?.throwIfAborted();
  }
  return length;
}

function keepRanks(tokens: Int32Array, ranks: Int32Array, previous: number): number {
  let kept = 0;
  for (let at = 0; at < tokens.length; at++) {
    const rank = tokens[at] === LINE_END ? LINE_END : ranks[tokens[at]];
    if (rank >= 0 || (rank === LINE_END && previous !== LINE_END)) previous = tokens[kept++] = rank;
  }
  return kept;
}

function emptyVocabulary(seen: number, opening: string, { minCount, normalize }: CorpusSettings): InputError {
  if (seen > 0) {
    return new InputError('bad-data', `No word of the corpus occurs ${minCount} times or more.`, {
      remedy: 'Give more text, or lower `minCount`.',
    });
  }
  if (opening.trim() === '') return new InputError('bad-data', 'The corpus is empty.');
  return new InputError('bad-data', `The "${normalize}" preset leaves no words in the corpus.`, {
    remedy: looksLikeBijoy(opening)
      ? 'The text looks Bijoy-encoded: convert it to Unicode first.'
      : 'Choose another with `normalize`.',
  });
}

/** Calls `train` on the corpus, encoding it first, for that call alone, unless it is encoded already. */
export async function withCorpus<Result>(
  corpus: Corpus,
  options: CorpusOptions,
  train: (corpus: EncodedCorpus) => Promise<Result>,
): Promise<Result> {
  if (corpus instanceof EncodedCorpus) {
    corpus.checkSettings(options);
    return corpus.use(train);
  }
  const encoded = await encodeCorpus(corpus, options);
  return encoded.use(train).finally(() => encoded.dispose());
}
