// A short tuning of a sentence encoder: its mean token state is pulled towards a direction for each label.
import { priorOf, type FitContext, type Task } from '@covtinet/classifiers-core';
import {
  add,
  constant,
  divide,
  matmul,
  multiply,
  sqrt,
  subtract,
  sum,
  toFloats,
  type Backend,
  type Tensor,
  type Weights,
} from '@covtinet/tensor';
import { fitClassifier, zeros, type Network } from '@covtinet/training';
import { BATCH_TOKENS } from '../encoder/classifier.js';
import { encode, encoderShapes } from '../encoder/encoder.js';
import { meanOverTokens, packedLayout } from '../encoder/token-layout.js';
import { givenStates, thinned, tokenFeeds, type Tokens } from '../encoder/tokens.js';
import { fromPacked, inEightBits, type PackedEncoder } from '../sentence/packed-encoder.js';
import { splitWeights } from './learning.js';

/** A logit is this times a cosine. */
const SCALE = 10;
/** The learning rate times the encoder's width: a wider one needs smaller steps. */
const RATE_BY_WIDTH = 0.06;
const RECIPE = { batchSize: 16, warmup: 0.1, labelSmoothing: 0.1 };

export interface Tuning {
  /** The task's training texts, with their `states` if there are frozen layers. */
  texts: Tokens[];
  /** Their mean states in the top layer, before any tuning. */
  vectors: Float32Array[];
  /** This many lower layers do not learn. */
  freeze: number;
  /** The share of their states that a step reads. */
  tokenShare: number;
  epochs: number;
  seed: number;
}

const unit = (x: Tensor): Tensor => divide(x, sqrt(add(sum(multiply(x, x), [1]), 1e-12)));

/** Each label's direction starts at the mean of its centred texts, so that no step is spent on a random head. */
function startingHead(task: Task, vectors: Float32Array[], centre: Float32Array): Weights {
  const { length: width } = centre;
  const directions = new Float32Array(task.labels.length * width);
  vectors.forEach((vector, row) => {
    const centred = vector.map((value, at) => value - centre[at]);
    const length = Math.hypot(...centred) || 1;
    for (const label of task.train.targets[row])
      centred.forEach((value, at) => (directions[label * width + at] += value / length));
  });
  for (let start = 0; start < directions.length; start += width) {
    const direction = directions.subarray(start, start + width);
    const length = Math.hypot(...direction) || 1;
    direction.set(direction.map((value) => value / length));
  }
  const logOdds = (share: number): number => Math.log((share + 0.01) / (1.01 - share));
  const bias = Float32Array.from(priorOf(task), (share) => (task.multiLabel ? logOdds(share) : 0));
  return {
    directions: { shape: [bias.length, width], data: directions },
    bias: { shape: [bias.length], data: bias },
  };
}

/** Tunes the layers of an encoder that was packed in floats, but never its embeddings. Gives it in 8 bits. */
export async function tuneEncoder(
  floats: PackedEncoder,
  task: Task,
  { texts, vectors, freeze, tokenShare, epochs, seed }: Tuning,
  context: FitContext<Backend>,
): Promise<PackedEncoder> {
  const { config, weights: pretrained } = fromPacked(floats);
  const { width } = config;
  const centre = new Float32Array(width).map(
    (_, at) => vectors.reduce((total, vector) => total + vector[at], 0) / vectors.length,
  );
  const network: Network<Tokens> = {
    batchTokens: BATCH_TOKENS,
    collate: (batch, random) => ({
      layout: 0,
      feeds: tokenFeeds(
        batch.map((text) => thinned(text, tokenShare, random)),
        config,
      ),
      order: [...batch.keys()],
    }),
    logits(scope) {
      const layout = packedLayout();
      const states = freeze > 0 ? givenStates(config) : undefined;
      const pooled = meanOverTokens(layout, encode(scope, { config, layout, freeze }, { states })); // [texts, width]
      const directions = scope.weight('directions', [task.labels.length, width], zeros);
      const cosines = matmul(unit(subtract(pooled, constant(centre))), unit(directions), {
        transposeB: true,
      });
      return add(multiply(cosines, SCALE), scope.weight('bias', [task.labels.length], zeros));
    },
  };
  const frozen = encoderShapes(config, freeze);
  const start = splitWeights(
    { ...toFloats(pretrained), ...startingHead(task, vectors, centre) },
    (name) => !frozen.has(name),
  );
  const job = {
    ...context,
    ...start,
    network,
    task,
    backend: await context.engine.backend(),
    items: { train: texts, valid: [] },
  };
  const { weights } = await fitClassifier(job, {
    ...RECIPE,
    epochs,
    seed,
    learningRate: RATE_BY_WIDTH / width,
  });
  return inEightBits(floats, weights);
}
