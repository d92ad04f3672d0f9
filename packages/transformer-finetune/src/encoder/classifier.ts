import { input, type Feeds, type Tensor } from '@covtinet/tensor';
import { dense, normal, type Network, type Scope } from '@covtinet/training';
import { encode, type EncoderPlan } from './encoder.js';
import { packedFeeds, packedLayout } from './token-layout.js';

/** Past this, a larger batch is no faster and its inner states leave the cache. */
export const BATCH_TOKENS = 2048;

/** A text's token ids, and perhaps what the frozen layers make of them: [tokens, width]. */
export interface Tokens {
  length: number;
  ids: Int32Array;
  states?: Float32Array;
}

export const asTokens = (ids: Int32Array): Tokens => ({ ids, length: ids.length });

/** [texts, classes], from the state of each text's first token. */
export function classify(scope: Scope, plan: EncoderPlan, classes: number, states?: Tensor): Tensor {
  const { family, width, deviation, dropout } = plan.config;
  const head = family.classifier;
  const first = encode(scope, plan, { states, firstsOnly: true });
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
export const [FROM_IDS, FROM_STATES] = [0, 1];

export function classifierNetwork(plan: Omit<EncoderPlan, 'layout'>, classes: number): Network<Tokens> {
  const { width, firstPosition } = plan.config;
  return {
    batchTokens: BATCH_TOKENS,
    logits: (scope, layout) =>
      classify(
        scope,
        { ...plan, layout: packedLayout() },
        classes,
        layout === FROM_STATES ? input('states', ['tokens', width]) : undefined,
      ),
    collate(texts) {
      const feeds: Feeds = packedFeeds(
        texts.map(({ ids }) => ids),
        firstPosition,
      );
      if (texts[0].states) {
        const [tokens] = feeds.positions.shape;
        feeds.states = { shape: [tokens, width], data: new Float32Array(tokens * width) };
        texts.forEach(({ states }, text) => feeds.states.data.set(states!, feeds.firsts.data[text] * width));
      }
      return { layout: texts[0].states ? FROM_STATES : FROM_IDS, feeds, order: [...texts.keys()] };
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
