// A training step as graphs alone, for a device that keeps the weights and the optimiser's state. That state is
// a set of named values, which a graph reads as parameters.
import { adamFactors, BETA1, BETA2, CLIP_EPSILON, EPSILON, SLOTS } from '../adamw.js';
import type { OptimizerState, StartingState, Step } from '../backend.js';
import { weightFor } from '../bind-leaves.js';
import { lossAndSlopes, updateFor, type Parameter } from '../gradients.js';
import { add, addAll, divide, multiply, sqrt, subtract } from '../operations/elementwise.js';
import { gather } from '../operations/gather.js';
import { concat, pad, reshape, split } from '../operations/layout.js';
import { constant, derived, input, parameter } from '../operations/leaves.js';
import { max, sum } from '../operations/reductions.js';
import { nameOf, swapNodes, type Feeds, type Tensor, type Value, type Weights } from '../tensor.js';

/** One graph's work: a value for the host, then the new values of the state named by `changes`. */
export interface Transition {
  outputs: Tensor[];
  changes: string[];
}

export const keyOf = (slot: (typeof SLOTS)[number] | 'slopes', name: string): string => `${slot} ${name}`;

/** Among the leaves that a run needs, whether one is part of the state. */
export const isState = ({ operation }: Tensor): boolean => operation.type === 'parameter';

/** The state by key, with zeros for missing moments. The arrays are those given. */
export function flattenState(state: StartingState): Weights {
  return Object.fromEntries(
    Object.entries(state.weights).flatMap(([name, { shape, data }]) =>
      SLOTS.map((slot) => [
        keyOf(slot, name),
        state[slot]?.[name] ?? { shape, data: new Float32Array(data.length) },
      ]),
    ),
  );
}

export class StepGraphs {
  /** Of each weight, the shape alone. */
  readonly #weights: Weights;
  readonly #passes = [new Map<Tensor, Transition>(), new Map<Tensor, Transition>()];
  #parameters: Parameter[] = [];
  #update?: Transition;

  constructor(weights: Weights) {
    const data = new Float32Array();
    this.#weights = Object.fromEntries(
      Object.entries(weights).map(([name, { shape }]) => [name, { shape, data }]),
    );
  }

  /** Gives the loss, and sets the slopes to its gradient or adds that to them. */
  pass(loss: Tensor, adds: boolean): Transition {
    const known = this.#passes[Number(adds)];
    if (!known.has(loss)) {
      const { parameters, total, slopes } = lossAndSlopes(loss, this.#weights);
      if (!this.#update) this.#parameters = parameters;
      const names = parameters.map(nameOf);
      const totals = this.#parameters.map(nameOf).map((name) => {
        const index = names.indexOf(name);
        const slope = this.#dense(parameters[index], slopes[index]);
        return adds ? add(this.#read('slopes', name), slope) : slope;
      });
      const changes = this.#parameters.map((leaf) => keyOf('slopes', nameOf(leaf)));
      known.set(loss, { outputs: this.onDevice([total, ...totals]), changes });
      this.#update ??= this.#adamW();
    }
    return known.get(loss)!;
  }

  /** Gives the slopes' norm, and applies them. It exists once a pass has been made. */
  get update(): Transition {
    return this.#update!;
  }

  updateFeeds({ passes, update }: Step): Feeds {
    const feeds: Feeds = { clipNorm: { shape: [], data: Float32Array.of(update.clipNorm) } };
    for (const leaf of this.#parameters) {
      const [shrink, ...rest] = adamFactors(updateFor(leaf, update));
      feeds[kindOf(leaf)] ??= { shape: [3], data: Float32Array.of(1 - shrink, ...rest) };
      if (leaf.operation.type !== 'parameterRows') continue;
      const data = new Float32Array(this.#shapeOf(nameOf(leaf))[0]);
      for (const pass of passes)
        for (const row of pass.feeds[nameOf(leaf.inputs[0])].data) if (row >= 0) data[row] = 1;
      feeds[`used ${nameOf(leaf)}`] = { shape: [data.length, 1], data };
    }
    return feeds;
  }

  /** The same outputs, reading the learned weights from the state, and with no constant to be sent at each run. */
  onDevice(outputs: readonly Tensor[]): Tensor[] {
    return swapNodes(outputs, (tensor) => {
      const { operation } = tensor;
      if (operation.type === 'derived' && operation.always)
        return constant(operation.always.data, operation.always.shape);
      if (!operation.type.startsWith('parameter') || !(nameOf(tensor) in this.#weights)) return tensor;
      weightFor(tensor, nameOf(tensor), this.#weights);
      const weight = this.#read('weights', nameOf(tensor));
      if (operation.type === 'parameter') return weight;
      const [rows] = tensor.inputs;
      const mapped = (dtype: Tensor['dtype'], map: (row: number) => number): Tensor =>
        derived(rows.shape, dtype, [rows], ({ valueOf }) => {
          const { shape, data } = valueOf(rows);
          return {
            shape,
            data: (dtype === 'int32' ? new Int32Array(data) : new Float32Array(data)).map(map),
          };
        });
      const isReal = reshape(
        mapped('float32', (row) => Number(row >= 0)),
        [rows.shape[0], 1],
      );
      return multiply(
        gather(
          weight,
          mapped('int32', (row) => Math.max(row, 0)),
        ),
        isReal,
      );
    });
  }

  /** Collects the state that `read` gives by key. */
  async collect(read: (key: string) => Value | Promise<Value>): Promise<OptimizerState> {
    const state: OptimizerState = { weights: {}, firstMoments: {}, secondMoments: {} };
    for (const name of Object.keys(this.#weights))
      for (const slot of SLOTS) state[slot][name] = (await read(keyOf(slot, name))) as Weights[string];
    return state;
  }

  #shapeOf(name: string): readonly number[] {
    return this.#weights[name].shape;
  }

  #read(slot: Parameters<typeof keyOf>[0], name: string): Tensor {
    return parameter(keyOf(slot, name), this.#shapeOf(name));
  }

  /** The gradient of some rows, as that of their whole table. */
  #dense(leaf: Parameter, slope: Tensor): Tensor {
    if (leaf.operation.type !== 'parameterRows') return slope;
    const [[rows], [length]] = [leaf.inputs, this.#shapeOf(nameOf(leaf))];
    const places = derived([length], 'int32', [rows], ({ valueOf }) => {
      const data = new Int32Array(length);
      valueOf(rows).data.forEach((row, place) => row >= 0 && (data[row] = place + 1));
      return { shape: [length], data };
    });
    return gather(pad(slope, 0, 1, 0), places);
  }

  #adamW(): Transition {
    const slopes = this.#parameters.map((leaf) => this.#read('slopes', nameOf(leaf)));
    const norm = sqrt(addAll(slopes.map((slope) => reshape(sum(multiply(slope, slope)), [1]))));
    const excess = max(
      concat([divide(add(norm, CLIP_EPSILON), input('clipNorm', [])), constant(Float32Array.of(1))], 0),
      0,
    );
    const factors = new Map(
      this.#parameters
        .map(kindOf)
        .map((kind) => [kind, split(input(kind, [3]), 0, [1, 1, 1]).map((x) => reshape(x, []))]),
    );
    const next = this.#parameters.flatMap((leaf, index) => {
      const name = nameOf(leaf);
      const [w, m, v] = SLOTS.map((slot) => this.#read(slot, name));
      const [decay, stepSize, correction] = factors.get(kindOf(leaf))!;
      // A table's unused rows get rates of zero, which leave them and their moments as they are.
      const used = leaf.operation.type === 'parameterRows' ? input(`used ${name}`, [w.shape[0], 1]) : ONE;
      const g = divide(slopes[index], reshape(excess, []));
      const first = add(m, multiply(subtract(g, m), multiply(used, 1 - BETA1)));
      const second = add(v, multiply(subtract(multiply(g, g), v), multiply(used, 1 - BETA2)));
      const move = divide(
        multiply(first, multiply(used, stepSize)),
        add(multiply(sqrt(second), correction), EPSILON),
      );
      return [subtract(multiply(w, subtract(ONE, multiply(used, decay))), move), first, second];
    });
    const changes = this.#parameters.flatMap((leaf) => SLOTS.map((slot) => keyOf(slot, nameOf(leaf))));
    return { outputs: [reshape(norm, []), ...next], changes };
  }
}

const ONE = constant(Float32Array.of(1), []);

/** Weights of one kind share their rates. */
const kindOf = ({ operation }: Parameter): string =>
  operation.type === 'parameterRows' ? 'rows' : operation.decay ? 'decayed' : 'undecayed';
