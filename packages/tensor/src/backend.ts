import type { StoredWeights } from './eight-bits.js';
import type { Feeds, Tensor, Value, Weights } from './tensor.js';

export interface Program {
  /** How many runs may be under way at once, if more than one. */
  readonly lanes?: number;
  /** One value an output. `seed` decides what dropout drops. */
  run(feeds: Feeds, seed?: string): Promise<Value[]>;
  dispose(): Promise<void>;
}

/** One AdamW update (Loshchilov and Hutter), after clipping the gradient to the norm `clipNorm`. */
export interface Update {
  /** Counts from 1. */
  step: number;
  learningRate: number;
  /** The learning rate of tables read through `parameterRows`. */
  rowLearningRate: number;
  weightDecay: number;
  clipNorm: number;
}

/** Everything that the next update depends on. */
export interface OptimizerState {
  weights: Weights;
  firstMoments: Weights;
  secondMoments: Weights;
}

export type StartingState = Pick<OptimizerState, 'weights'> & Partial<OptimizerState>;

/** One batch's share of an update. */
export interface Pass {
  loss: Tensor;
  feeds: Feeds;
  seed?: string;
}

/** One update, which lowers the sum of its passes' losses. */
export interface Step {
  passes: readonly Pass[];
  update: Update;
}

/** What was measured before a step's update. If either is not finite, the weights are of no further use. */
export interface StepResult {
  loss: number;
  gradientNorm: number;
}

/** Holds weights wherever its back end computes, and trains them. It compiles each graph once. */
export interface Trainer {
  /** How many steps are best given at once. */
  readonly stepsPerCall: number;
  /** Takes the steps in turn. Every loss must depend on the same weights. */
  take(steps: readonly Step[]): Promise<StepResult[]>;
  /** Computes `output` with the current weights. */
  run(output: Tensor, feeds: Feeds): Promise<Value>;
  /** Replaces a weight's numbers. */
  assign(name: string, data: Float32Array): Promise<void>;
  /** Valid until the next step: copy what must last. */
  state(): Promise<OptimizerState>;
  dispose(): Promise<void>;
}

export type Device = 'cpu' | 'cuda' | 'webgpu';

export interface CompileOptions {
  /** Multiply the large matrices in 8 bits. */
  int8?: boolean;
  /** There will be many batches, so copies of the program that run side by side are worth their start and memory. */
  lanes?: boolean;
}

export interface Backend {
  readonly name: 'onnx' | 'tfjs';
  readonly device: Device;
  /** The threads that it was opened with. */
  readonly threads: number;
  /** On an x64 processor without VNNI, 8-bit products are no faster than floats, and both are slower than elsewhere. */
  readonly lacksVnni?: boolean;
  /** Compiles a graph with fixed weights, so that what depends on them alone is computed once. */
  compile(outputs: readonly Tensor[], weights?: StoredWeights, options?: CompileOptions): Promise<Program>;
  /** Starts from a copy of `state`; missing moments are zero. The `fixed` weights are used, and do not learn. */
  train(state: StartingState, fixed?: Weights): Trainer;
}
