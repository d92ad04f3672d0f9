import type { Exported, ExportRequest } from '@covtinet/classifiers-core';
import { InputError, type Calibration, type StoredModel } from '@covtinet/core';
import type { ExportFiles } from '@covtinet/core/node';
import { exportOnnx, toFloats, type StoredWeights, type Tensor } from '@covtinet/tensor';
import { calibratedLogits, Scope } from '@covtinet/training';
import { LEXICON_FEATURES } from '@covtinet/tweet-normalizer';
import { classify } from './encoder/classifier.js';
import { hiddenStates } from './encoder/encoder.js';
import { meanOverTokens, paddedLayout } from './encoder/token-layout.js';
import { fromPacked, type PackedEncoder } from './sentence/packed-encoder.js';
import { fromStored, type Transformer } from './stored-transformer.js';
import { openTokenizer } from './tokenizer/tokenizer.js';

/** Settings of the checkpoint that no longer hold. */
const OUTDATED = [
  '_name_or_path',
  'torch_dtype',
  'num_labels',
  '_num_labels',
  'id2label',
  'label2id',
  'problem_type',
  'finetuning_task',
  'text_preset',
  'transformers.js_config',
];

function configFile({ config }: Transformer, task: string): Record<string, unknown> {
  const kept = Object.entries(config.json).filter(([name]) => !OUTDATED.includes(name));
  return {
    ...Object.fromEntries(kept),
    architectures: [`${config.family.className}For${task}`],
    dtype: 'float32',
  };
}

/** The generic class takes tokenizer.json as it is, where a model's own class would rebuild the normaliser. */
function tokenizerFiles(
  { tokenizer: { spec, bertweet }, reading }: Transformer,
  forPython: boolean,
): ExportFiles {
  const own = forPython ? bertweet : undefined;
  const special = Object.entries(openTokenizer(spec).special).map(([role, token]) => [role, token?.content]);
  return {
    ...(own ?? { 'tokenizer.json': JSON.stringify(spec) }),
    'tokenizer_config.json': {
      tokenizer_class: own ? 'BertweetTokenizer' : 'PreTrainedTokenizerFast',
      model_max_length: reading.maxLength,
      model_input_names: ['input_ids', 'attention_mask'],
      ...Object.fromEntries(special),
    },
  };
}

/** A folder that Transformers loads as `<Family>For<task>`. */
export function checkpointFiles(model: Transformer, task: string, settings: object = {}): ExportFiles {
  return {
    'config.json': { ...configFile(model, task), ...settings },
    'model.safetensors': model.weights,
    ...tokenizerFiles(model, true),
  };
}

/** scale · (W·x + b) + shift = (scale · W)·x + (scale · b + shift), so the output layer can hold the calibration. */
function withCalibration(model: Transformer, calibration?: Calibration): Transformer {
  if (!calibration) return model;
  const { scales, shifts } = calibration;
  const { output } = model.config.family.classifier;
  const weights = { ...model.weights };
  const { shape, data: matrix } = weights[`${output}.weight`];
  weights[`${output}.weight`] = {
    shape,
    data: matrix.map((value, at) => value * scales[Math.floor(at / shape[1])]),
  };
  const bias = weights[`${output}.bias`];
  weights[`${output}.bias`] = {
    ...bias,
    data: bias.data.map((value, label) => value * scales[label] + shifts[label]),
  };
  return { ...model, weights };
}

/** The files of a trained model for Python's Transformers (`hf`), or for transformers.js (`onnx`). */
export async function exportTransformer(
  stored: StoredModel,
  { format, int8 }: ExportRequest,
): Promise<Exported> {
  const model = fromStored(stored);
  const { config, reading, weights, stage } = model;
  if (stage && format === 'hf')
    throw new InputError('bad-option', 'Transformers has no class for a bert-bilstm model.', {
      remedy: 'Set `format` to onnx.',
    });
  const { labels, multiLabel } = stored.manifest;
  const python = {
    scorer: 'transformer',
    format,
    reading,
    unknownId: openTokenizer(model.tokenizer.spec).special.unk_token?.id,
    lexicon: Boolean(stage?.lexicon),
  };
  const settings = {
    id2label: { ...labels },
    label2id: Object.fromEntries(labels.map((label, id) => [label, id])),
    problem_type: `${multiLabel ? 'multi' : 'single'}_label_classification`,
    lexicon_features: stage?.lexicon ? LEXICON_FEATURES : undefined,
    thresholds: multiLabel?.thresholds,
    at_least_one_label: multiLabel?.atLeastOne,
    text_preset: { normalize: reading.normalize, link: reading.link },
  };
  if (format === 'hf') {
    const calibrated = withCalibration(model, stored.manifest.calibration);
    return { python, files: checkpointFiles(calibrated, 'SequenceClassification', settings) };
  }
  const layout = paddedLayout(config.firstPosition);
  const scores = classify(new Scope(), {
    config,
    layout,
    stage,
    classes: labels.length,
    multiLabel: Boolean(multiLabel),
  });
  const outputs = { logits: calibratedLogits(scores, stored.manifest) };
  const quantized = await exportOnnx(outputs, weights, { int8: true });
  const files = {
    'config.json': {
      ...configFile(model, 'SequenceClassification'),
      ...settings,
      // transformers.js has no Longformer, and needs only a type that has the same inputs and outputs.
      ...(config.family.hasGlobalToken && { model_type: 'roberta' }),
      // Without this, it takes the quantised file in a browser and the other in Node.
      'transformers.js_config': { dtype: int8 ? 'q8' : 'fp32' },
    },
    'onnx/model.onnx': int8 ? quantized : await exportOnnx(outputs, weights),
    'onnx/model_quantized.onnx': quantized,
    ...tokenizerFiles(model, false),
  };
  return { python, files };
}

export interface ExportedEncoder {
  /** [texts, width] after the embeddings and after each layer: the mean state over `input_ids`. */
  means: Tensor[];
  weights: StoredWeights;
  /** The most tokens of a text. */
  maxLength: number;
  /** The text of its `tokenizer.json`. */
  tokenizer: string;
}

/** A packed encoder, as part of a graph for other programs. */
export function exportedEncoder(packed: PackedEncoder): ExportedEncoder {
  const { config, spec, weights } = fromPacked(packed);
  const layout = paddedLayout(config.firstPosition);
  return {
    means: hiddenStates(new Scope(), { config, layout }).map((states) => meanOverTokens(layout, states)),
    weights: config.family.hasOutliers ? toFloats(weights) : weights,
    maxLength: config.positions - config.firstPosition,
    tokenizer: JSON.stringify(spec),
  };
}
