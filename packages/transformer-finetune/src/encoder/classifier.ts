import { input, type Feeds, type Tensor } from '@covtinet/tensor';
import { dense, normal, type Network, type Scope } from '@covtinet/training';
import { encode, type EncoderPlan } from './encoder.js';
import { averageLogits, recurrentLogits, type RecurrentStage } from './recurrent-stage.js';
import { packedFeeds, packedLayout } from './token-layout.js';

/** Past this, a larger batch is no faster and its inner states leave the cache. */
export const BATCH_TOKENS = 2048;

export interface Tokens {
  length: number;
  ids: Int32Array;
  /** What the frozen layers make of the ids, if that is known: [tokens, width]. */
  states?: Float32Array;
  /** For BERT-BiLSTM, the counts of `LEXICON_FEATURES`. */
  lexicon?: number[];
}

export interface ClassifierPlan extends EncoderPlan {
  classes: number;
  multiLabel?: boolean;
  stage?: RecurrentStage;
}

/** [texts, classes]. `states` is what the frozen layers give, if it is known already. */
export function classify(scope: Scope, plan: ClassifierPlan, states?: Tensor): Tensor {
  const { config, layout, classes, stage } = plan;
  if (!stage) return firstTokenLogits(scope, plan, encode(scope, plan, { states, firstsOnly: true }));
  const last = encode(scope, { config, layout, freeze: config.layers }, { states });
  const own = recurrentLogits(scope, layout, last, classes, stage);
  if (scope.training || !stage.fineTune) return own;
  return averageLogits(firstTokenLogits(scope, plan, layout.firsts(last)), own, Boolean(plan.multiLabel));
}

function firstTokenLogits(scope: Scope, { config, classes }: ClassifierPlan, first: Tensor): Tensor {
  const { family, width, deviation, dropout } = config;
  const head = family.classifier;
  const dropped = scope.dropout('first', first, head.dropsInput ? dropout.classifier : 0);
  const pooled = head.activation(dense(scope.child(head.dense), dropped, width, normal(deviation)));
  return dense(
    scope.child(head.output),
    scope.dropout('pooled', pooled, dropout.classifier),
    classes,
    normal(deviation),
  );
}

/** The layouts: from token ids, or from the states that the texts bring. */
export const FROM_IDS = 0;
const FROM_STATES = 1;

export function classifierNetwork(plan: Omit<ClassifierPlan, 'layout'>): Network<Tokens> {
  const { width, firstPosition } = plan.config;
  return {
    batchTokens: BATCH_TOKENS,
    logits: (scope, layout) =>
      classify(
        scope,
        { ...plan, layout: packedLayout() },
        layout === FROM_STATES ? input('states', ['tokens', width]) : undefined,
      ),
    collate(texts) {
      const feeds: Feeds = packedFeeds(
        texts.map(({ ids }) => ids),
        firstPosition,
      );
      const [{ states, lexicon }] = texts;
      if (lexicon)
        feeds.lexicon = {
          shape: [texts.length, lexicon.length],
          data: Float32Array.from(texts.flatMap((text) => text.lexicon!)),
        };
      if (states) {
        const [tokens] = feeds.positions.shape;
        feeds.states = { shape: [tokens, width], data: new Float32Array(tokens * width) };
        texts.forEach((text, index) => feeds.states.data.set(text.states!, feeds.firsts.data[index] * width));
      }
      return { layout: states ? FROM_STATES : FROM_IDS, feeds, order: [...texts.keys()] };
    },
  };
}

/** The head's hidden layer, which a checkpoint may bring. The output layer is always new. */
export function poolerShapes({ family, width }: EncoderPlan['config']): Scope['shapes'] {
  const { dense: name } = family.classifier;
  return new Map([
    [`${name}.weight`, [width, width]],
    [`${name}.bias`, [width]],
  ]);
}
