import type { RowTable } from '../row-table.js';
import type { WordVectors } from '../word-vectors.js';
import * as layout from './fasttext-layout.js';
import type { FileWriter } from './file-writer.js';

/** Writes format version 12. What the vectors do not record gets fastText's default. */
export async function writeFastText(writer: FileWriter, vectors: WordVectors): Promise<void> {
  const { words, dim, subwords, fastText: state = {} } = vectors;
  const settings: layout.Settings = {
    dim,
    window: state.window ?? 5,
    epochs: state.epochs ?? 5,
    minCount: state.minCount ?? 5,
    negative: state.negative ?? 5,
    wordNgrams: 1,
    loss: layout.LOSSES.negativeSampling,
    model: layout.MODELS[state.model ?? 'skipgram'],
    buckets: subwords?.buckets ?? 0,
    minN: subwords?.minN ?? 0,
    maxN: subwords?.maxN ?? 0,
    updateRate: 100,
  };
  // Readers sort by count, so counts made up from the rank keep the order.
  const countOf = (index: number): number => vectors.counts?.[index] ?? words.length - index;
  writer.int32(layout.MAGIC);
  writer.int32(layout.VERSION);
  for (const name of layout.SETTINGS) writer.int32(settings[name]);
  writer.float64(state.sample ?? 1e-4);

  for (const size of [words.length, words.length, 0]) writer.int32(size); // entries, words, labels
  writer.int64(state.tokens ?? words.reduce((sum, _, index) => sum + countOf(index), 0));
  writer.int64(-1); // not pruned
  for (const [index, word] of words.entries()) {
    writer.text(`${word}\0`);
    writer.int64(countOf(index));
    writer.byte(0); // a word, not a label
    if (writer.full) await writer.flush();
  }

  startMatrix(writer, words.length + settings.buckets);
  await writeRows(writer, words.length, vectors.rows);
  await writeRows(writer, settings.buckets, subwords?.rows, subwords?.bucketIds);
  startMatrix(writer, words.length);
  await writeRows(writer, words.length, state.output);
}

function startMatrix(writer: FileWriter, rows: number): void {
  writer.byte(0); // not quantised
  writer.int64(rows);
  writer.int64(writer.dim);
}

/** Writes `count` rows: those of `table`, at `places` if given, and zeros elsewhere. */
async function writeRows(
  writer: FileWriter,
  count: number,
  table?: RowTable,
  places?: Int32Array,
): Promise<void> {
  let written = 0;
  for (let index = 0; table && index < table.count; index++) {
    const place = places ? places[index] : index;
    writer.zeroRows(place - written);
    if (writer.full) await writer.flush();
    writer.floats(table.row(index));
    written = place + 1;
  }
  writer.zeroRows(count - written);
  await writer.flush();
}
