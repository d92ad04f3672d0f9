import type { Exported, ExportRequest } from '@covtinet/classifiers-core';
import { InputError, type NamedArrays, type RunControl, type StoredModel } from '@covtinet/core';
import { wordsOf } from '@covtinet/task/presets';
import { PackedVectors } from '@covtinet/embeddings-core/lookup';
import {
  asRows,
  dimProduct,
  exportOnnx,
  gather,
  input,
  openBackend,
  parameter,
  range,
  reshape,
  split,
  widthOf,
  type Tensor,
  type Weights,
} from '@covtinet/tensor';
import { calibratedLogits, exportedGroup, Scope } from '@covtinet/training/scoring';
import type { Body } from './architectures/architecture.js';
import { MAX_WORD_LENGTH, NGRAMS } from './corrections.js';
import { TERM_WORDS } from './learned-words.js';
import { describedBy, networkParts, vectorsPart } from './stored-network.js';
import { logitsOf, vectorFeeds, wordVectors, type WordNetworkParts } from './word-network.js';

/** Words whose vectors are worked out in one run. */
const CHUNK = 8192;

/**
 * The files of a network for ONNX Runtime. `model.onnx` has a table of the words that `vocab.json` lists. A network over
 * word vectors reads other words too, so `from_vectors.onnx` takes the vectors that Python builds as the model does.
 */
export async function exportWith(
  body: Body,
  model: StoredModel,
  { format, int8, texts = [], ...control }: ExportRequest,
): Promise<Exported> {
  const { kind, labels, multiLabel } = model.manifest;
  const { preprocessing, settings } = describedBy(model.manifest);
  if (format !== 'onnx')
    throw new InputError('bad-option', `Transformers has no class for a ${kind} model.`, {
      remedy: 'Set `format` to onnx.',
    });
  const parts = networkParts(body, model);
  const names = parts.embeddings.map((_, index) => vectorsPart(index));
  // The empty word, number 0, stands for padding and for every word that is not listed.
  const known = new Set(['', ...(parts.learned?.terms ?? [])]);
  for (const name of names) for (const word of new PackedVectors(model.parts[name]).words()) known.add(word);
  for (const text of parts.learned ? [] : texts)
    for (const word of wordsOf(text, { ...preprocessing, preset: preprocessing.normalize })) known.add(word);
  const words = [...known];

  const weights = model.parts.network as Weights;
  const tables = await wordTables(parts, weights, words, control);
  const { ids, mask } = exportedGroup();
  /** `vectors` has a [texts · length, width] for each embedding. */
  const graphOf = (vectors: Tensor[]): Promise<Uint8Array> => {
    const places = reshape(range(dimProduct(mask.shape)), mask.shape);
    const scores = logitsOf(new Scope(), parts, vectors, [{ ids: places, mask }]);
    return exportOnnx(
      { logits: calibratedLogits(scores, model.manifest) },
      { ...weights, ...tables },
      { int8 },
    );
  };
  const reading = { ...preprocessing, maxLength: settings.maxLength };
  const files: Exported['files'] = {
    'config.json': { model_type: kind, id2label: { ...labels }, ...multiLabel, ...reading },
    'vocab.json': JSON.stringify(words),
    'onnx/model.onnx': await graphOf(
      Object.entries(tables).map(([name, { shape }]) => asRows(gather(parameter(name, shape), ids))),
    ),
  };
  if (parts.learned)
    return { files, python: { scorer: 'term_network', reading, termWords: TERM_WORDS[preprocessing.input] } };

  const widths = parts.embeddings.map(({ dim }) => dim);
  const vectors = input('vectors', [...mask.shape, widths.reduce((a, b) => a + b)]);
  files['onnx/from_vectors.onnx'] = await graphOf(split(asRows(vectors), 1, widths));
  for (const name of names) files[`${name}.safetensors`] = model.parts[name];
  if (parts.corrections) files['corrections.safetensors'] = correctionArrays(model, names.length);
  const corrections = parts.corrections && { ...NGRAMS, maxWordLength: MAX_WORD_LENGTH };
  return { files, python: { scorer: 'word_network', reading, vectors: names, corrections } };
}

/** `widen` is [all the embeddings' widths, the rows' width]. */
function correctionArrays({ parts: { network, ngrams } }: StoredModel, embeddings: number): NamedArrays {
  const rows = network['correction.ngrams'];
  const widenings = Array.from(
    { length: embeddings },
    (_, index) => network[`correction.widen.${index}.weight`],
  );
  const data = Float32Array.from(widenings.flatMap((widening) => [...widening.data]));
  return {
    buckets: ngrams.buckets,
    rows,
    widen: { shape: [data.length / rows.shape[1], rows.shape[1]], data },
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
