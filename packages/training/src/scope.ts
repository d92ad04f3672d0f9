import { Random, sizeOf } from '@covtinet/core';
import { dropout, parameter, parameterRows, type Tensor, type Weights } from '@covtinet/tensor/graph';

/** Draws one starting value of a weight. */
export type Initializer = (random: Random) => number;

export const zeros: Initializer = () => 0;
export const ones: Initializer = () => 1;

/** Uniform within ±1/√fanIn, as PyTorch starts its linear and convolution layers. */
export function fanIn(inputs: number): Initializer {
  return (random) => (2 * random.next() - 1) / Math.sqrt(inputs);
}

export function normal(deviation: number): Initializer {
  return (random) => deviation * random.normal();
}

interface Declared {
  tensor: Tensor;
  shape: readonly number[];
  initializer: Initializer;
}

/** Names the weights of one graph. Asking twice for a name gives the same weight. */
export class Scope {
  constructor(
    /** Whether dropout is on. */
    readonly training = false,
    private readonly prefix = '',
    private readonly declared = new Map<string, Declared>(),
    private readonly shared = new Map<string, Tensor>(),
    /** In training, the batch's value of each `statistic`. */
    readonly statistics = new Map<string, Tensor>(),
  ) {}

  child(name: string): Scope {
    return new Scope(this.training, `${this.prefix}${name}.`, this.declared, this.shared, this.statistics);
  }

  /** Weight decay applies to matrices, not to biases and gains. */
  weight(name: string, shape: readonly number[], initializer: Initializer): Tensor {
    return this.#declare(name, shape, initializer, (path) =>
      parameter(path, shape, { decay: shape.length > 1 }),
    );
  }

  /** The given rows of a table of which each step reads and updates only a few. */
  rows(name: string, shape: readonly [number, number], initializer: Initializer, rows: Tensor): Tensor {
    return this.#declare(name, shape, initializer, (path) => parameterRows(path, shape[1], rows));
  }

  /** A vector that training takes from each batch, and prediction from its mean over the training data. */
  statistic(name: string, ofBatch: Tensor, initializer: Initializer): Tensor {
    if (!this.training) return this.weight(name, ofBatch.shape as number[], initializer);
    this.statistics.set(this.prefix + name, ofBatch);
    return ofBatch;
  }

  /** A function of weights alone, built once however many length groups use it. */
  once(name: string, build: () => Tensor): Tensor {
    return this.shared.getOrInsertComputed(this.prefix + name, build);
  }

  dropout(site: string, x: Tensor, rate: number, widest?: number): Tensor {
    return dropout(x, this.training ? rate : 0, this.prefix + site, widest);
  }

  /** The shape of each weight so far. */
  get shapes(): Map<string, readonly number[]> {
    return new Map([...this.declared].map(([name, { shape }]) => [name, shape]));
  }

  /** Starting values of the weights so far that are not `given`. Each depends on the seed and its name alone. */
  initialWeights(seed: number, given: Weights = {}): Weights {
    return Object.fromEntries(
      [...this.declared]
        .filter(([name]) => !(name in given))
        .map(([name, { shape, initializer }]) => {
          const [random, data] = [new Random(seed, name), new Float32Array(sizeOf(shape))];
          if (initializer !== zeros)
            for (let index = 0; index < data.length; index++) data[index] = initializer(random);
          return [name, { shape, data }];
        }),
    );
  }

  #declare(
    name: string,
    shape: readonly number[],
    initializer: Initializer,
    make: (path: string) => Tensor,
  ): Tensor {
    const path = this.prefix + name;
    return this.declared.getOrInsertComputed(path, () => ({ tensor: make(path), shape, initializer })).tensor;
  }
}
