import { Random } from '@covtinet/core';
import {
  addProduct,
  gather,
  input,
  logLikelihood,
  multiply,
  segmentSum,
  sum,
  type Feeds,
} from '@covtinet/tensor/graph';
import { normal, zeros, type Network, type Objective } from '@covtinet/training/scoring';
import type { EncoderConfig } from './config.js';
import { encode, wordTableName, type EncoderPlan } from './encoder.js';
import { linear, normalize } from './linear.js';
import { packedFeeds, packedLayout } from './token-layout.js';

/** The logits over a large vocabulary take far more memory than the layers do. */
const BATCH_TOKENS = 1024;

/** How many of a text's tokens are to be guessed: 15% of those between its two separators. */
export const hiddenCount = ({ length }: Int32Array): number => Math.max(1, Math.round(0.15 * (length - 2)));

/** Masked language modelling (Devlin et al. 2019). A text's one "logit" is the mean log-likelihood of its hidden tokens. */
export function maskedNetwork(
  config: EncoderConfig,
  maskId: number,
  learning: Pick<EncoderPlan, 'freeze' | 'lora'> = {},
): Network<Int32Array> {
  const { family, vocabulary, embeddingWidth } = config;
  const { filler } = family;
  return {
    batchTokens: BATCH_TOKENS,
    logits(scope) {
      const [places, answers, owners] = ['places', 'answers', 'owners'].map((name) =>
        input(name, ['hidden'], 'int32'),
      );
      const states = gather(
        encode(scope, { config, ...learning, layout: packedLayout({ wholeTable: true }) }),
        places,
      );
      const activation = filler.activation ?? config.activation;
      const narrowed = activation(
        linear(
          scope.child(filler.dense),
          states,
          embeddingWidth,
          config.biases.head,
          normal(config.deviation),
        ),
      );
      const table = scope.weight(wordTableName(config), [vocabulary, embeddingWidth], zeros);
      const normalized = normalize(scope.child(filler.norm), narrowed, config);
      const logits = addProduct(scope.weight(filler.bias, [vocabulary], zeros), normalized, table, {
        transposeB: true,
      });
      const totals = segmentSum([{ values: logLikelihood(logits, answers), indices: owners }], 'texts');
      return multiply(totals, input('shares', ['texts', 1]));
    },
    collate(texts, noise) {
      const lists = { places: [] as number[], answers: [] as number[], owners: [] as number[] };
      let start = 0;
      const masked = texts.map((text, owner) => {
        // Validation hides the same tokens every time.
        const random = noise ?? new Random(...text);
        const shown = text.slice();
        for (const at of random.shuffle([...text.keys()].slice(1, -1)).slice(0, hiddenCount(text))) {
          const chance = random.next();
          if (chance < 0.9) shown[at] = chance < 0.8 ? maskId : random.below(vocabulary);
          lists.places.push(start + at);
          lists.answers.push(text[at]);
          lists.owners.push(owner);
        }
        start += text.length;
        return shown;
      });
      const feeds: Feeds = packedFeeds(masked, config.firstPosition);
      for (const [name, list] of Object.entries(lists))
        feeds[name] = { data: Int32Array.from(list), shape: [list.length] };
      feeds.shares = {
        data: Float32Array.from(texts, (text) => 1 / hiddenCount(text)),
        shape: [texts.length, 1],
      };
      return { layout: 0, feeds, order: [...texts.keys()] };
    },
  };
}

const total = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

/** The mean cross-entropy of the hidden tokens. A text's target is its `hiddenCount`. */
export const maskedObjective: Objective<number> = {
  scoreName: 'log-likelihood',
  loss: (likelihoods) => sum(multiply(likelihoods, input('targets', likelihoods.shape))),
  feeds: (counts, whole = counts) => ({
    targets: { data: Float32Array.from(counts, (count) => -count / total(whole)), shape: [counts.length, 1] },
  }),
  validate(likelihoods, counts) {
    const score = total(likelihoods.map(([mean], text) => mean * counts[text])) / total(counts);
    return { score, loss: -score };
  },
};
