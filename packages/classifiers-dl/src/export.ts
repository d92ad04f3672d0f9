import type { ExportRequest } from '@covtinet/classifiers-core';
import { InputError, note, type RunControl, type StoredModel } from '@covtinet/core';
import type { ExportFiles } from '@covtinet/core/node';
import { wordsOf } from '@covtinet/task/presets';
import { PackedVectors } from '@covtinet/embeddings-core/lookup';
import {
  asRows,
  dimProduct,
  exportOnnx,
  gather,
  openBackend,
  parameter,
  range,
  reshape,
  widthOf,
  type Weights,
} from '@covtinet/tensor';
import { calibratedLogits, exportedGroup, Scope } from '@covtinet/training/scoring';
import type { Body } from './architectures/architecture.js';
import { describedBy, networkParts, vectorsPart } from './stored-network.js';
import { logitsOf, vectorFeeds, wordVectors, type WordNetworkParts } from './word-network.js';

/** Words whose vectors are worked out in one run. */
const CHUNK = 8192;

/** The files of a network for ONNX Runtime: the graph, with a table of the words that `vocab.json` lists. */
export async function exportWith(
  body: Body,
  model: StoredModel,
  { format, int8, texts = [], ...control }: ExportRequest,
): Promise<ExportFiles> {
  const { kind } = model.manifest;
  const { preprocessing, settings } = describedBy(model.manifest);
  if (format !== 'onnx')
    throw new InputError('bad-option', `Transformers has no class for a ${kind} model.`, {
      remedy: 'Set `format` to onnx.',
    });
  const parts = networkParts(body, model);
  // The empty word, number 0, stands for padding and for every word that is not listed.
  const known = new Set(['', ...(parts.learned?.terms ?? [])]);
  parts.embeddings.forEach((_, index) =>
    new PackedVectors(model.parts[vectorsPart(index)]).words().forEach((word) => known.add(word)),
  );
  for (const text of parts.learned ? [] : texts)
    for (const word of wordsOf(text, { ...preprocessing, preset: preprocessing.normalize })) known.add(word);
  const words = [...known];
  if (!parts.learned)
    note(
      control,
      `The export knows ${words.length - 1} words. Any other gets no vector, where the model builds one from its letters.`,
    );

  const weights = model.parts.network as Weights;
  const tables = await wordTables(parts, weights, words, control);
  const { ids, mask } = exportedGroup();
  const vectors = Object.entries(tables).map(([name, { shape }]) =>
    asRows(gather(parameter(name, shape), ids)),
  );
  const logits = logitsOf(new Scope(), parts, vectors, [
    { ids: reshape(range(dimProduct(ids.shape)), ids.shape), mask },
  ]);
  const { labels, multiLabel } = model.manifest;
  return {
    'config.json': {
      model_type: kind,
      id2label: { ...labels },
      ...multiLabel,
      ...preprocessing,
      maxLength: settings.maxLength,
    },
    'vocab.json': JSON.stringify(words),
    'onnx/model.onnx': await exportOnnx(
      { logits: calibratedLogits(logits, model.manifest) },
      { ...weights, ...tables },
      { int8 },
    ),
  };
}

/** For each embedding, the vectors of `words` as the network sees them, with what fine-tuning added. */
async function wordTables(
  parts: WordNetworkParts,
  weights: Weights,
  words: string[],
  { signal }: RunControl,
): Promise<Weights> {
  const vectors = wordVectors(new Scope(), parts);
  const tables = vectors.map((x) => ({
    shape: [words.length, widthOf(x)],
    data: new Float32Array(words.length * widthOf(x)),
  }));
  const program = await (await openBackend({ device: 'cpu' })).compile(vectors, weights);
  try {
    for (let first = 0; first < words.length; first += CHUNK) {
      signal?.throwIfAborted();
      const chunks = await program.run(vectorFeeds(parts, words.slice(first, first + CHUNK)));
      chunks.forEach(({ data, shape }, index) => tables[index].data.set(data, first * shape[1]));
    }
  } finally {
    await program.dispose();
  }
  return Object.fromEntries(tables.map((table, index) => [vectorsPart(index), table]));
}
