import { AdamW, CLIP_EPSILON } from './adamw.js';
import type { OptimizerState, Program, StartingState, Step, StepResult, Trainer } from './backend.js';
import { addSlope, type Slope } from './gradient-sum.js';
import { lossAndSlopes, updateFor, type Parameter } from './gradients.js';
import { nameOf, widthOf, type Feeds, type Tensor, type Value, type Weights } from './tensor.js';

type Compile = (outputs: Tensor[], weights: Weights) => Promise<Program>;

/** Keeps the weights in main memory, where the graph reads them and AdamW updates them without a copy. */
export class HostTrainer implements Trainer {
  readonly stepsPerCall = 1;
  readonly #optimizer: AdamW;
  readonly #steps = new Map<Tensor, { program: Program; parameters: Parameter[] }>();
  readonly #runs = new Map<Tensor, Program>();

  constructor(
    state: StartingState,
    private readonly compile: Compile,
  ) {
    this.#optimizer = new AdamW(state);
  }

  async take(steps: readonly Step[]): Promise<StepResult[]> {
    const results = [];
    for (const step of steps) results.push(await this.#step(step));
    return results;
  }

  async #step({ passes, update }: Step): Promise<StepResult> {
    const totals = new Map<string, Slope>();
    let totalLoss = 0;
    for (const { loss, feeds, seed } of passes) {
      if (!this.#steps.has(loss)) this.#steps.set(loss, await this.#compileStep(loss));
      const { program, parameters } = this.#steps.get(loss)!;
      const [value, ...slopes] = await program.run(feeds, seed);
      totalLoss += value.data[0];
      parameters.forEach((leaf, index) => {
        const [table] = leaf.inputs;
        const slope = { data: slopes[index].data as Float32Array, rows: table && feeds[nameOf(table)].data };
        // A negative row is no weight, so it must not count in the norm.
        const width = table ? widthOf(leaf) : 0;
        slope.rows?.forEach(
          (row, place) => row < 0 && slope.data.fill(0, place * width, (place + 1) * width),
        );
        totals.set(nameOf(leaf), addSlope(totals.get(nameOf(leaf)), slope));
      });
    }
    const squares = [...totals].map(([name, { data }]) => this.#optimizer.squaredNorm(name, data));
    const gradientNorm = Math.sqrt(squares.reduce((a, b) => a + b, 0));
    const scale = Math.min(1, update.clipNorm / (gradientNorm + CLIP_EPSILON));
    for (const leaf of this.#steps.get(passes[0].loss)!.parameters) {
      const [name, settings] = [nameOf(leaf), { ...updateFor(leaf, update), scale }];
      const { data, rows } = totals.get(name)!;
      if (rows) this.#optimizer.updateRows(name, rows, data, settings);
      else this.#optimizer.update(name, data, settings);
    }
    return { loss: totalLoss, gradientNorm };
  }

  async run(output: Tensor, feeds: Feeds): Promise<Value> {
    if (!this.#runs.has(output))
      this.#runs.set(output, await this.compile([output], this.#optimizer.state.weights));
    return (await this.#runs.get(output)!.run(feeds))[0];
  }

  async assign(name: string, data: Float32Array): Promise<void> {
    this.#optimizer.state.weights[name].data.set(data);
  }

  async state(): Promise<OptimizerState> {
    return this.#optimizer.state;
  }

  async dispose(): Promise<void> {
    for (const { program } of this.#steps.values()) await program.dispose();
    for (const program of this.#runs.values()) await program.dispose();
    this.#steps.clear();
    this.#runs.clear();
  }

  async #compileStep(loss: Tensor): Promise<{ program: Program; parameters: Parameter[] }> {
    const { weights } = this.#optimizer.state;
    const { parameters, total, slopes } = lossAndSlopes(loss, weights);
    return { program: await this.compile([total, ...slopes], weights), parameters };
  }
}
