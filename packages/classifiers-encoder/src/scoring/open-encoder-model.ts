// scores = bias + likeness(text, anchors) · anchorWeights + n-grams · ngramWeights
import { featureSettings, openFeatures } from '@covtinet/classifiers-classic/features';
import type { Engine, Scorer } from '@covtinet/classifiers-core';
import { InputError, parseStored, type Manifest, type StoredModel } from '@covtinet/core';
import { presetOption } from '@covtinet/task';
import { readWords } from '@covtinet/task/presets';
import {
  add,
  exp,
  input,
  matmul,
  max,
  multiply,
  parameter,
  subtract,
  toFloats,
  type Backend,
  type Tensor,
  type Weights,
} from '@covtinet/tensor/graph';
import { openEncoder } from '@covtinet/transformer-finetune/frozen';
import { z } from 'zod';
import { encoderText, layersOf, SHARPNESS, standardize } from './likeness.js';
import { topLayer, typicalityOf } from './typicality.js';

const descriptionSchema = z.object({
  preprocessing: z.object({ ngrams: featureSettings, normalize: presetOption, maxLength: z.int().min(3) }),
  settings: z.object({ encoder: z.record(z.string(), z.unknown()) }),
});

export const describedBy = (manifest: Manifest): z.output<typeof descriptionSchema> =>
  parseStored(descriptionSchema, manifest);

/** [texts, classes]: the scores without the n-grams' part, from standardised vectors. */
export function kernelScores(vectors: Tensor, weight: (name: string) => Tensor): Tensor {
  const cosines = matmul(vectors, weight('anchors'), { transposeB: true }); // [texts, anchors]
  const likeness = exp(multiply(subtract(cosines, 1), SHARPNESS));
  return add(matmul(likeness, weight('anchorWeights')), weight('bias'));
}

/** A letter of Linear B, which no vocabulary has. */
const UNKNOWN_LETTER = '\u{10000}';

function checkHead(head: Weights, { classes, layers, width, ngrams }: Record<string, number>): void {
  const size = layers * width;
  const anchors = head.anchors?.shape[0];
  const sizes = {
    centre: size,
    scale: size,
    anchors: anchors * size,
    anchorWeights: anchors * classes,
    ngramWeights: classes * ngrams,
    bias: classes,
    centroids: classes * width,
  };
  for (const [name, wanted] of Object.entries(sizes)) {
    if (head[name]?.data instanceof Float32Array && head[name].data.length === wanted) continue;
    throw new InputError('bad-model', `The model's "${name}" is missing or does not fit.`);
  }
}

export async function openEncoderModel(
  { manifest, parts }: StoredModel,
  engine: Engine<Backend>,
): Promise<Scorer> {
  const { preprocessing, settings } = describedBy(manifest);
  const { normalize, maxLength } = preprocessing;
  const classes = manifest.labels.length;
  const backend = await engine.backend();
  const encoder = await openEncoder({ settings: settings.encoder, parts }, backend);
  const layers = layersOf(encoder.depth);
  const ngramsOf = await openFeatures(parts, preprocessing.ngrams);
  const { width } = ngramsOf([]);
  const head = toFloats(parts.head ?? {});
  checkHead(head, { classes, layers: layers.length, width: encoder.width, ngrams: width });
  head.topAnchors = topLayer(head.anchors, encoder.width);

  const weight = (name: string): Tensor => parameter(name, head[name].shape);
  const cosines = (vectors: Tensor, name: string): Tensor =>
    matmul(vectors, weight(name), { transposeB: true });
  const all = input('vectors', ['texts', layers.length * encoder.width]);
  const top = input('top', ['texts', encoder.width]);
  const outputs = [
    kernelScores(all, weight),
    max(cosines(top, 'centroids'), 1),
    max(cosines(top, 'topAnchors'), 1),
  ];
  const program = await backend.compile(outputs, head);
  const ngramWeights = head.ngramWeights.data;
  const emptyIds = new Set(encoder.tokenize(UNKNOWN_LETTER).ids);

  return {
    async score(texts) {
      const read = texts.map((text) => encoderText(text, normalize));
      const states = await encoder.encode(read, { maxLength, layers });
      const vectors = standardize(states, { centre: head.centre, scale: head.scale });
      const [dense, toCentroid, toText] = await program.run({
        vectors,
        top: topLayer(vectors, encoder.width),
      });
      const { words, remarks } = readWords(texts, preprocessing.ngrams);
      const { starts, columns, values } = ngramsOf(words);
      const scores = Float32Array.from(dense.data);
      for (let text = 0; text < texts.length; text++) {
        for (let label = 0; label < classes; label++) {
          let total = 0;
          for (let at = starts[text]; at < starts[text + 1]; at++)
            total += values[at] * ngramWeights[label * width + columns[at]];
          scores[text * classes + label] += total;
        }
      }
      const isBlank = (text: number): boolean =>
        starts[text] === starts[text + 1] &&
        encoder.tokenize(read[text], maxLength).ids.every((id) => emptyIds.has(id));
      const typicality = texts.map((_, text) => typicalityOf(toCentroid.data[text], toText.data[text]));
      return { scores, remarks, typicality, blank: [...texts.keys()].filter(isBlank) };
    },
    async dispose() {
      await program.dispose();
      await encoder.dispose();
    },
  };
}
