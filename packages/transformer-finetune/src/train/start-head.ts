// A random output layer needs hundreds of updates for each label. With fewer, it starts as the nearest-centroid rule.
import type { Task } from '@covtinet/classifiers-core';
import { Random, type RunControl } from '@covtinet/core';
import type { Backend, Weights } from '@covtinet/tensor';
import { networkRunner, Scope } from '@covtinet/training';
import { classifierNetwork, FROM_IDS, type ClassifierPlan } from '../encoder/classifier.js';
import type { Tokens } from '../encoder/tokens.js';

/** With this many updates for each label, a random start does as well. */
const ENOUGH_UPDATES = 100;
const SAMPLED_TEXTS = 2000;
/** The standard deviation of the first logits. */
const SPREAD = 1.5;

export const needsStartedHead = (task: Task, updates: number): boolean =>
  !task.multiLabel && updates < ENOUGH_UPDATES * task.labels.length;

const dot = (a: Float32Array, b: Float32Array): number =>
  a.reduce((total, value, at) => total + value * b[at], 0);

function meanOf(vectors: Float32Array[], width: number): Float32Array {
  const mean = new Float32Array(width);
  for (const vector of vectors) for (let at = 0; at < width; at++) mean[at] += vector[at] / vectors.length;
  return mean;
}

/** The head's weights, such that a label's logit is the product of a text's centred features with its centroid's direction. */
export async function startHead(
  plan: Pick<ClassifierPlan, 'config' | 'freeze'>,
  {
    task,
    texts,
    weights,
    backend,
    seed,
  }: { task: Task; texts: Tokens[]; weights: Weights; backend: Backend; seed: number },
  { signal }: RunControl,
): Promise<Weights> {
  const { width, family } = plan.config;
  const { output } = family.classifier;
  // Under an identity as its output layer, the network gives the features that the real one reads.
  const network = classifierNetwork({ config: plan.config, freeze: plan.freeze, classes: width });
  const scope = new Scope();
  network.logits(scope, FROM_IDS);
  const head = scope.initialWeights(seed, weights);
  head[`${output}.weight`].data.forEach((_, at, data) => (data[at] = Number(at % (width + 1) === 0)));
  head[`${output}.bias`].data.fill(0);
  const rows = new Random(seed, 'head').shuffle([...texts.keys()]).slice(0, SAMPLED_TEXTS);
  const runner = networkRunner(network, backend, { ...weights, ...head });
  const features = await runner
    .logits(
      rows.map((row) => texts[row]),
      signal,
    )
    .finally(() => runner.dispose());

  const centre = meanOf(features, width);
  const centred = features.map((vector) => vector.map((value, at) => value - centre[at]));
  const directions = task.labels.map((_, label) => {
    const centroid = meanOf(
      centred.filter((__, place) => task.train.targets[rows[place]][0] === label),
      width,
    );
    const length = Math.hypot(...centroid) || 1;
    return centroid.map((value) => value / length);
  });
  const squares = centred.reduce(
    (total, vector) => directions.reduce((sum, direction) => sum + dot(vector, direction) ** 2, total),
    0,
  );
  const scale = squares > 0 ? SPREAD / Math.sqrt(squares / centred.length / directions.length) : 0;
  const matrix = Float32Array.from(
    directions.flatMap((direction) => [...direction]),
    (value) => scale * value,
  );
  const bias = Float32Array.from(directions, (direction) => -scale * dot(direction, centre));
  return {
    ...head,
    [`${output}.weight`]: { shape: [bias.length, width], data: matrix },
    [`${output}.bias`]: { shape: [bias.length], data: bias },
  };
}
