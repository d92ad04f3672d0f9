import type { ExportRequest } from '@covtinet/classifiers-core';
import { InputError, note, type Calibration, type StoredModel } from '@covtinet/core';
import type { ExportFiles } from '@covtinet/core/node';
import { exportOnnx } from '@covtinet/tensor';
import { calibratedLogits, Scope } from '@covtinet/training';
import { LEXICON_FEATURES } from '@covtinet/tweet-normalizer';
import { classify } from './encoder/classifier.js';
import { paddedLayout } from './encoder/token-layout.js';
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
  { format, int8, ...control }: ExportRequest,
): Promise<ExportFiles> {
  const model = fromStored(stored);
  const { config, reading, weights, stage } = model;
  if (stage && format === 'hf')
    throw new InputError('bad-option', 'Transformers has no class for a bert-bilstm model.', {
      remedy: 'Set `format` to onnx.',
    });
  const { labels, multiLabel } = stored.manifest;
  if (reading.normalize !== 'none')
    note(
      control,
      `This model reads text under the "${reading.normalize}" preset, which the program that loads the export must apply.`,
    );
  const settings = {
    id2label: { ...labels },
    label2id: Object.fromEntries(labels.map((label, id) => [label, id])),
    problem_type: `${multiLabel ? 'multi' : 'single'}_label_classification`,
    lexicon_features: stage?.lexicon ? LEXICON_FEATURES : undefined,
    thresholds: multiLabel?.thresholds,
    at_least_one_label: multiLabel?.atLeastOne,
    text_preset: { normalize: reading.normalize, link: reading.link },
  };
  if (format === 'hf')
    return checkpointFiles(
      withCalibration(model, stored.manifest.calibration),
      'SequenceClassification',
      settings,
    );
  const layout = paddedLayout(config.firstPosition);
  const logits = classify(new Scope(), {
    config,
    layout,
    stage,
    classes: labels.length,
    multiLabel: Boolean(multiLabel),
  });
  return {
    // transformers.js has no Longformer, and needs only a type that has the same inputs and outputs.
    'config.json': {
      ...configFile(model, 'SequenceClassification'),
      ...settings,
      ...(config.family.hasGlobalToken && { model_type: 'roberta' }),
    },
    'onnx/model.onnx': await exportOnnx({ logits: calibratedLogits(logits, stored.manifest) }, weights, {
      int8,
    }),
    ...tokenizerFiles(model, false),
  };
}
