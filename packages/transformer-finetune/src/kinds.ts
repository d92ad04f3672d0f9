import { defineKind, type Engine, type ExportRequest, type Scorer } from '@covtinet/classifiers-core';
import type { RunControl, StoredModel } from '@covtinet/core';
import type { Backend } from '@covtinet/tensor';
import { NETWORK_TRAITS } from '@covtinet/training/options';
import { fineTuningOptions, recurrentSchema, twoStageOptions, type FineTuningSettings } from './options.js';

const fitting = (): Promise<typeof import('./train/fit-transformer.js')> =>
  import('./train/fit-transformer.js');

async function fingerprint(
  reference: string,
  { corpus }: FineTuningSettings,
  control: RunControl,
): Promise<object> {
  const [{ checkpointVersion }, { fingerprintSources }] = await Promise.all([
    import('./checkpoint/checkpoint-version.js'),
    import('@covtinet/training/fingerprint'),
  ]);
  return {
    pretrained: await checkpointVersion(reference, control),
    corpus: await fingerprintSources(corpus),
  };
}

const common = {
  ...NETWORK_TRAITS,
  // Copies scale better than threads within one, but those of float weights are too large. A chunk is some 1,000 tokens.
  serving: { maxWorkers: 1, maxInt8Workers: 4, chunkCharacters: 5000 },
  open: async (model: StoredModel, engine: Engine<Backend>): Promise<Scorer> =>
    (await import('./open-transformer.js')).openTransformer(model, engine),
  export: async (model: StoredModel, request: ExportRequest) =>
    (await import('./export.js')).exportTransformer(model, request),
};

const withoutCorpus = ({ corpus }: FineTuningSettings): string | false =>
  corpus.length === 0 && 'there is no `corpus`';

export const TRANSFORMER_KINDS = [
  defineKind({
    ...common,
    name: 'hf:<hub id or folder>',
    about: 'a Hugging Face encoder, fine-tuned',
    options: fineTuningOptions,
    unused: (settings) => ({ corpusEpochs: withoutCorpus(settings) }),
    fingerprint: (settings, control) => fingerprint(settings.model, settings, control),
    fit: async (task, settings, context) => (await fitting()).fitTransformer(task, settings, context),
  }),
  defineKind({
    ...common,
    name: 'bert-bilstm',
    about: 'a fine-tuned encoder under an attentive BiLSTM',
    options: twoStageOptions,
    unused(settings) {
      const isFixed = !settings.fineTune && withoutCorpus(settings) && 'the encoder does not learn';
      const epochs =
        !settings.fineTune &&
        settings.recurrentEpochs !== undefined &&
        '`recurrentEpochs` is for the only stage';
      return {
        corpusEpochs: withoutCorpus(settings),
        freeze: isFixed,
        lora: isFixed,
        rowLearningRate: isFixed,
        epochs,
      };
    },
    fingerprint: (settings, control) => fingerprint(settings.encoder, settings, control),
    fit: async (task, settings, context) =>
      (await fitting()).fitTransformer(
        task,
        { ...settings, model: settings.encoder, stage: recurrentSchema.parse(settings) },
        context,
      ),
  }),
] as const;
