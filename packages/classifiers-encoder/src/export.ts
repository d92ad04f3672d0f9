import type { Exported, ExportRequest } from '@covtinet/classifiers-core';
import { InputError, withPrefix, type NamedArrays, type ShapedArray, type StoredModel } from '@covtinet/core';
import {
  add,
  concat,
  divide,
  exportOnnx,
  multiply,
  parameter,
  slice,
  sqrt,
  subtract,
  sum,
  toFloats,
  type Tensor,
  type Weights,
} from '@covtinet/tensor';
import { calibratedLogits, exportedFeatures } from '@covtinet/training';
import { exportedEncoder, isTunable } from '@covtinet/transformer-finetune';
import { layersOf } from './scoring/likeness.js';
import { describedBy, kernelScores } from './scoring/open-encoder-model.js';

function transposed({ data }: ShapedArray, rows: number): ShapedArray {
  const columns = data.length / rows;
  const turned = new Float32Array(data.length);
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < columns; column++)
      turned[column * rows + row] = data[row * columns + column];
  return { shape: [columns, rows], data: turned };
}

/** One graph from a text's tokens and n-grams to its logits. The encoder keeps its 8-bit weights. */
export async function exportEncoderModel(
  { manifest, parts }: StoredModel,
  { format, int8 }: ExportRequest,
): Promise<Exported> {
  const { preprocessing, settings } = describedBy(manifest);
  const packed = { settings: settings.encoder, parts };
  if (!isTunable(packed))
    throw new InputError('bad-option', 'Only transformers.js runs the encoder of this model.', {
      remedy: 'Let other programs ask it through `covtinet serve`, or train it with an hf: encoder.',
    });
  if (format !== 'onnx')
    throw new InputError('bad-option', 'Transformers has no class for an encoder model.', {
      remedy: 'Set `format` to onnx.',
    });
  const encoder = exportedEncoder(packed);
  const head: NamedArrays = toFloats(parts.head ?? {});
  head.ngramWeights = transposed(head.ngramWeights, manifest.labels.length);
  const weight = (name: string): Tensor => parameter(`head.${name}`, head[name].shape);

  const layers = layersOf(encoder.means.length - 1);
  const standardized = layers.map((layer, index) => {
    const [centre, scale] = ['centre', 'scale'].map((name) => slice(weight(name), 0, index, 1));
    const x = multiply(subtract(encoder.means[layer], centre), scale); // [texts, width]
    return divide(x, sqrt(add(multiply(sum(multiply(x, x), [1]), layers.length), 1e-24)));
  });
  const scores = add(
    kernelScores(concat(standardized, 1), weight),
    exportedFeatures().times(weight('ngramWeights')),
  );
  const { ngrams: features, normalize, maxLength } = preprocessing;
  return {
    files: {
      'onnx/model.onnx': await exportOnnx(
        { logits: calibratedLogits(scores, manifest) },
        { ...encoder.weights, ...withPrefix('head', head) } as Weights,
        { int8 },
      ),
      'tokenizer.json': encoder.tokenizer,
      ...Object.fromEntries(features.features.map((name) => [`${name}.safetensors`, parts[name]])),
    },
    python: {
      scorer: 'encoder',
      reading: { normalize, maxLength: Math.min(maxLength, encoder.maxLength) },
      features,
    },
  };
}
