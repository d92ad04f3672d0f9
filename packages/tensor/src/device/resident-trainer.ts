import type { OptimizerState, StartingState, Step, StepResult, Trainer } from '../backend.js';
import type { Feeds, Tensor, Value, Weights } from '../tensor.js';
import { flattenState, keyOf, StepGraphs, type Transition } from './step-graphs.js';

/** A device on which values can stay between runs, each as a `Held`. */
export interface Residence<Held> {
  put(value: Value): Promise<Held>;
  get(held: Held): Promise<Value>;
  free(held: Held[]): void | Promise<void>;
  /** Parameters that are not `fixed` are read from a run's `state`. Only the first output comes back to the host. */
  compile(outputs: readonly Tensor[], fixed: Weights): Promise<ResidentProgram<Held>>;
}

export interface ResidentProgram<Held> {
  run(feeds: Feeds, state: ReadonlyMap<string, Held>, seed?: string): Promise<[Value, ...Held[]]>;
  dispose(): Promise<void>;
}

/** Keeps weights, moments and gradients on the device. A step sends its batch, and gets two numbers back. */
export class ResidentTrainer<Held> implements Trainer {
  readonly stepsPerCall = 1;
  readonly #graphs: StepGraphs;
  readonly #state = new Map<string, Held>();
  readonly #programs = new Map<Transition | Tensor, ResidentProgram<Held>>();
  readonly #ready: Promise<void>;

  constructor(
    private readonly device: Residence<Held>,
    state: StartingState,
    private readonly fixed: Weights,
  ) {
    this.#graphs = new StepGraphs(state.weights);
    this.#ready = this.#upload(flattenState(state));
    // A failure is reported by the first call, which waits for it.
    this.#ready.catch(() => {});
  }

  async take(steps: readonly Step[]): Promise<StepResult[]> {
    await this.#ready;
    const results = [];
    for (const step of steps) {
      let total = 0;
      for (const [index, { loss, feeds, seed }] of step.passes.entries())
        total += await this.#apply(this.#graphs.pass(loss, index > 0), feeds, seed);
      results.push({
        loss: total,
        gradientNorm: await this.#apply(this.#graphs.update, this.#graphs.updateFeeds(step)),
      });
    }
    return results;
  }

  async run(output: Tensor, feeds: Feeds): Promise<Value> {
    await this.#ready;
    const program = await this.#program(output, () => this.#graphs.onDevice([output]));
    return (await program.run(feeds, this.#state))[0];
  }

  async assign(name: string, data: Float32Array): Promise<void> {
    await this.#ready;
    const key = keyOf('weights', name);
    const { shape } = await this.device.get(this.#state.get(key)!);
    await this.#upload({ [key]: { shape, data } });
  }

  async state(): Promise<OptimizerState> {
    await this.#ready;
    return this.#graphs.collect((key) => this.device.get(this.#state.get(key)!));
  }

  async dispose(): Promise<void> {
    await this.#ready.catch(() => {});
    await this.device.free([...this.#state.values()]);
    for (const program of this.#programs.values()) await program.dispose();
    this.#state.clear();
    this.#programs.clear();
  }

  async #upload(values: Weights): Promise<void> {
    for (const [key, value] of Object.entries(values))
      await this.#replace([key], [await this.device.put(value)]);
  }

  async #replace(keys: string[], values: Held[]): Promise<void> {
    await this.device.free(keys.flatMap((key) => this.#state.get(key) ?? []));
    keys.forEach((key, index) => this.#state.set(key, values[index]));
  }

  async #program(key: Transition | Tensor, outputs: () => Tensor[]): Promise<ResidentProgram<Held>> {
    if (!this.#programs.has(key)) this.#programs.set(key, await this.device.compile(outputs(), this.fixed));
    return this.#programs.get(key)!;
  }

  async #apply(transition: Transition, feeds: Feeds, seed?: string): Promise<number> {
    const program = await this.#program(transition, () => transition.outputs);
    const [result, ...next] = await program.run(feeds, this.#state, seed);
    await this.#replace(transition.changes, next);
    return result.data[0];
  }
}
