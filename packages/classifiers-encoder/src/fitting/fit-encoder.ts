import { featureSettings } from '@covtinet/classifiers-classic/features';
import { fitFeatures } from '@covtinet/classifiers-classic/fitting';
import type { FitContext, Fitted, Task } from '@covtinet/classifiers-core';
import { counted, hashText, InputError, note, stateOf } from '@covtinet/core';
import { readTrainingWords } from '@covtinet/task/presets';
import { toEightBits, type Backend } from '@covtinet/tensor';
import {
  hasOwnLayers,
  inEightBits,
  isTunable,
  openEncoder,
  type FrozenEncoder,
  type PackedEncoder,
} from '@covtinet/transformer-finetune/frozen';
import type { EncoderSettings } from '../kind.js';
import { encoderText } from '../scoring/likeness.js';
import { Algebra } from './algebra.js';
import { fitExact, fitLarge } from './fit-head.js';
import { withLabelNames } from './label-names.js';
import { lessonsOf } from './lessons.js';
import { obtainEncoder } from './obtain-encoder.js';
import { MOST_EXACT, planFor, type Plan, type Workload } from './plan.js';

const SAMPLED_TEXTS = 500;
/** Before there is a tokenizer, a token is taken to be this many characters. */
const TOKEN_CHARACTERS = 4;
/** What the time of an encoder of unknown depth is estimated by. */
const USUAL_DEPTH = 12;

const meanOf = <Item>(items: Item[], measure: (item: Item) => number): number => {
  const sample = items.slice(0, SAMPLED_TEXTS);
  return sample.reduce((total, item) => total + measure(item), 0) / sample.length;
};

function planWith(
  encoder: FrozenEncoder,
  packed: PackedEncoder,
  texts: string[],
  workload: Workload,
  settings: EncoderSettings,
): Plan {
  const { maxLength, tuningEpochs } = settings;
  if (tuningEpochs && (!isTunable(packed) || texts.length > MOST_EXACT))
    throw new InputError(
      'bad-option',
      `\`tuningEpochs\` is for an hf: encoder and up to ${MOST_EXACT} texts.`,
      {
        remedy: 'Leave it out, or fine-tune with an hf: `model`.',
      },
    );
  const tokens = meanOf(texts, (text) => encoder.tokenize(text, maxLength).ids.length);
  const shape = {
    layers: isTunable(packed) ? encoder.depth : USUAL_DEPTH,
    width: encoder.width,
    canFreeze: hasOwnLayers(packed),
  };
  // A text that alone has its label would only be learnt by heart.
  const canGain = isTunable(packed) && texts.length >= 4 * workload.classes;
  return planFor(shape, { ...workload, tokens }, tuningEpochs ?? (canGain ? undefined : 0));
}

export async function fitEncoder(
  task: Task,
  settings: EncoderSettings,
  context: FitContext<Backend>,
): Promise<Fitted> {
  const { normalize, stopWords, maxLength, threads, timeBudget: seconds } = settings;
  const lessons = lessonsOf(withLabelNames(task), settings.seed);
  const texts = lessons.texts.map((text) => encoderText(text, normalize ?? 'none'));
  const backend = await context.engine.backend();
  const workload = {
    texts: texts.length,
    tokens: meanOf(texts, ({ length }) => Math.min(maxLength, 2 + length / TOKEN_CHARACTERS)),
    words: meanOf(texts, (text) => text.split(/\s+/).length),
    classes: task.labels.length,
    threads,
    lacksVnni: backend.lacksVnni,
    seconds,
  };
  // The data's language decides, and not that of its labels' names.
  const ownTexts = [...new Set(lessons.placeOf.subarray(0, task.train.texts.length).toSorted())].map(
    (place) => texts[place],
  );
  const floats = await obtainEncoder(settings.encoder, ownTexts, workload, context);
  const packed = isTunable(floats) ? inEightBits(floats) : floats;
  const encoder = await openEncoder(packed, backend, { maySpread: true });
  await using held = new AsyncDisposableStack();
  held.defer(() => encoder.dispose());
  const plan = planWith(encoder, packed, texts, workload, settings);
  const share =
    plan.encoded < texts.length
      ? `${plan.encoded} of the ${texts.length} distinct texts, as time allows`
      : 'the texts';
  const tuned = plan.freeze > 0 ? 'its upper layers are' : 'is';
  const tuning =
    plan.tuningEpochs > 0 ? `, and ${tuned} tuned for ${counted(plan.tuningEpochs, 'epoch')}` : '';
  note(context, `${packed.settings.name} reads ${share}${tuning}.`);

  const ngramSettings = featureSettings.parse({
    features: ['words', 'chars'],
    wordNgrams: 2,
    normalize,
    stopWords,
  });
  const words = readTrainingWords(lessons.texts, 'training', ngramSettings, context);
  const { rows: ngrams, parts: ngramParts } = await fitFeatures(words, ngramSettings, context);
  const algebra = held.use(new Algebra(backend, context.signal));
  // Another machine may plan otherwise, and must then not resume from this plan's vectors.
  const checkpoint = stateOf(
    `${hashText([packed.settings.name, plan.encoded, plan.tuningEpochs, plan.freeze].join()) >>> 0}`,
    context.checkpoint,
  );
  const job = {
    task,
    settings,
    context: { ...context, checkpoint },
    algebra,
    lessons,
    texts,
    ngrams,
    packed,
    encoder,
  };
  const isExact = plan.encoded === texts.length && texts.length <= MOST_EXACT;
  const { standards, blend, head, centroids, examine, ...result } = isExact
    ? await fitExact(job, floats, plan)
    : await fitLarge(job, plan.encoded);

  // With several labels a text, a score of 0 is then a target of one half.
  const zero = lessons.bias.map((mean) => mean - (task.multiLabel ? 0.5 : 0));
  const bias = zero.map((value, label) => value + (head.offsets?.[label] ?? 0));
  const { anchors, anchorWeights, ngramWeights } = head;
  const resources = held.move();
  return {
    manifest: {
      preprocessing: { ngrams: ngramSettings, normalize: normalize ?? 'none', maxLength },
      settings: { encoder: result.packed.settings },
      training: {
        encoder: packed.settings.name,
        encoded: plan.encoded,
        tuningEpochs: plan.tuningEpochs,
        freeze: plan.freeze,
        plannedSeconds: plan.seconds,
        ...blend,
      },
    },
    parts: {
      ...result.packed.parts,
      ...ngramParts,
      head: {
        ...standards,
        centroids,
        anchorWeights,
        bias: { shape: [bias.length], data: bias },
        ...toEightBits({ anchors, ngramWeights }),
      },
    },
    async crossScore(rows) {
      const { scores, typicality } = await examine(rows.map((row) => lessons.placeOf[row]));
      for (let at = 0; at < scores.data.length; at++) scores.data[at] += zero[at % zero.length];
      return { scores: scores.data, typicality };
    },
    dispose: () => resources.disposeAsync(),
  };
}
