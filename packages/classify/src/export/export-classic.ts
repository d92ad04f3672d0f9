import { openFeatures, storedFeatures } from '@covtinet/classifiers-classic/features';
import { linearTable } from '@covtinet/classifiers-classic/fitting';
import { CLASSIC_KINDS } from '@covtinet/classifiers-classic/kinds';
import type { AnyKind, Exported, ExportRequest } from '@covtinet/classifiers-core';
import { InputError, parseStored, type NamedArrays, type StoredModel } from '@covtinet/core';
import { add, exportOnnx, multiply, pad, parameter, sum, type Tensor, type Weights } from '@covtinet/tensor';
import { calibratedLogits, exportedFeatures } from '@covtinet/training';

export const isClassic = ({ name }: AnyKind): boolean => CLASSIC_KINDS.some((kind) => kind.name === name);

function linearScores(weights: NamedArrays, classes: number): Tensor {
  const weight = (name: string): Tensor => parameter(name, weights[name].shape);
  const { values, times } = exportedFeatures();
  const shared = add(weight('biases'), multiply(sum(values, [1]), weight('bases')));
  const scores = add(times(weight('table')), shared); // [texts, planes]
  // Of two labels that exclude each other, the first scores 0.
  return weights.biases.data.length === classes ? scores : pad(scores, 1, 1, 0);
}

/** The classic kinds install no ONNX writer, so their export is here. Trees need no graph, only their arrays. */
export async function exportClassic(
  { manifest, parts }: StoredModel,
  { format }: ExportRequest,
): Promise<Exported> {
  if (format !== 'onnx')
    throw new InputError('bad-option', `Transformers has no class for a ${manifest.kind} model.`, {
      remedy: 'Set `format` to onnx.',
    });
  const features = parseStored(storedFeatures, manifest.preprocessing);
  const { width } = (await openFeatures(parts, features))([]);
  const files: Exported['files'] = Object.fromEntries(
    features.features.map((name) => [`${name}.safetensors`, parts[name]]),
  );
  if (parts.learner?.roots) {
    files['learner.safetensors'] = parts.learner;
    return { files, python: { scorer: 'trees', features, calibration: manifest.calibration } };
  }
  const classes = manifest.labels.length;
  const weights = linearTable(parts.learner ?? {}, {
    width,
    classes,
    multiLabel: Boolean(manifest.multiLabel),
  });
  const logits = calibratedLogits(linearScores(weights, classes), manifest);
  files['onnx/model.onnx'] = await exportOnnx({ logits }, weights as Weights);
  return { files, python: { scorer: 'linear', features } };
}
