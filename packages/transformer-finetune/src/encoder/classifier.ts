import { input, type Tensor } from '@covtinet/tensor/graph';
import { dense, normal, Scope, type Network } from '@covtinet/training/scoring';
import type { EncoderConfig } from './config.js';
import { encode, type EncoderPlan } from './encoder.js';
import { linear, normalize } from './linear.js';
import type { RecurrentStage } from '../options.js';
import { averageLogits, recurrentLogits } from './recurrent-stage.js';
import { meanOverTokens, packedLayout } from './token-layout.js';
import { givenStates, thinned, tokenFeeds, type Tokens } from './tokens.js';

/** Past this, a larger batch is no faster and its inner states leave the cache. */
export const BATCH_TOKENS = 2048;

export interface ClassifierPlan extends EncoderPlan {
  classes: number;
  multiLabel?: boolean;
  stage?: RecurrentStage;
  /** The share of the frozen layers' states that a training step reads. */
  tokenShare?: number;
}

/** [texts, classes]. `states` is what the frozen layers give, if it is known already. */
export function classify(scope: Scope, plan: ClassifierPlan, states?: Tensor): Tensor {
  const { config, layout, classes, stage } = plan;
  const isMean = config.pooling === 'mean';
  if (!stage) {
    const last = encode(scope, plan, { states, firstsOnly: !isMean });
    return headLogits(scope, plan, isMean ? meanOverTokens(layout, last) : last);
  }
  const last = encode(scope, { config, layout, freeze: config.layers }, { states });
  const own = recurrentLogits(scope, layout, last, classes, stage);
  if (scope.training || !stage.fineTune) return own;
  const summary = isMean ? meanOverTokens(layout, last) : layout.firsts(last);
  return averageLogits(headLogits(scope, plan, summary), own, Boolean(plan.multiLabel));
}

/** `summary` is [texts, width]. */
function headLogits(scope: Scope, { config, classes }: ClassifierPlan, summary: Tensor): Tensor {
  const pooled = scope.dropout('pooled', pool(scope, config, summary), config.dropout.classifier);
  return dense(scope.child(config.family.classifier.output), pooled, classes, normal(config.deviation));
}

function pool(scope: Scope, config: EncoderConfig, summary: Tensor): Tensor {
  const { family, width, deviation, dropout, biases } = config;
  const head = family.classifier;
  const dropped = scope.dropout('first', summary, head.dropsInput ? dropout.classifier : 0);
  const pooled = head.activation(
    linear(scope.child(head.dense), dropped, width, biases.head, normal(deviation)),
  );
  return head.norm ? normalize(scope.child(head.norm), pooled, config) : pooled;
}

/** The layouts: from token ids, or from the states that the texts bring. */
export const FROM_IDS = 0;
const FROM_STATES = 1;

export function classifierNetwork(plan: Omit<ClassifierPlan, 'layout'>): Network<Tokens> {
  const { config, tokenShare = 1 } = plan;
  return {
    batchTokens: BATCH_TOKENS,
    logits: (scope, layout) =>
      classify(
        scope,
        { ...plan, layout: packedLayout() },
        layout === FROM_STATES ? givenStates(config) : undefined,
      ),
    collate(texts, random) {
      const feeds = tokenFeeds(
        texts.map((text) => thinned(text, tokenShare, random)),
        config,
      );
      const [{ states, lexicon }] = texts;
      if (lexicon)
        feeds.lexicon = {
          shape: [texts.length, lexicon.length],
          data: Float32Array.from(texts.flatMap((text) => text.lexicon!)),
        };
      return { layout: states ? FROM_STATES : FROM_IDS, feeds, order: [...texts.keys()] };
    },
  };
}

/** The head's hidden layer, which a checkpoint may bring. The output layer is always new. */
export function poolerShapes(config: EncoderConfig): Scope['shapes'] {
  const scope = new Scope();
  pool(scope, config, input('summary', ['texts', config.width]));
  return scope.shapes;
}
