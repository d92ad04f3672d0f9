import { AdamW } from './adamw.js';
import type { Backend, OptimizerState, Program, Trainer, Update } from './backend.js';
import { gradients, parametersOf } from './gradients.js';
import { addAll, multiply } from './operations/elementwise.js';
import { reshape } from './operations/layout.js';
import { sum } from './operations/reductions.js';
import type { Feeds, Tensor, Value, Weights } from './tensor.js';

type Compile = (outputs: Tensor[], weights: Weights) => Promise<Program>;

const total = (x: Tensor): Tensor => reshape(sum(x), []);
/** Row sums first: they use every thread, and lose less to rounding. */
const squaredNorm = (x: Tensor): Tensor => total(sum(multiply(x, x), x.shape.length > 1 ? [-1] : []));

/** Keeps the weights in main memory, where the graph reads them and AdamW updates them without a copy. */
export class HostTrainer implements Trainer {
  readonly #optimizer: AdamW;
  readonly #steps = new Map<Tensor, { program: Program; parameters: Tensor[] }>();
  readonly #runs = new Map<Tensor, Program>();

  constructor(
    state: Parameters<Backend['train']>[0],
    private readonly compile: Compile,
  ) {
    this.#optimizer = new AdamW(state);
  }

  async step(loss: Tensor, feeds: Feeds, update: Update, seed?: string): ReturnType<Trainer['step']> {
    if (!this.#steps.has(loss)) this.#steps.set(loss, await this.#compileStep(loss));
    const { program, parameters } = this.#steps.get(loss)!;
    const [value, squares, ...slopes] = await program.run(feeds, seed);
    const gradientNorm = Math.sqrt(squares.data[0]);
    if (Number.isFinite(gradientNorm)) {
      const scale = Math.min(1, update.clipNorm / (gradientNorm + 1e-6));
      parameters.forEach(({ operation, inputs: [rows] }, index) => {
        const slope = slopes[index].data as Float32Array;
        if (operation.type === 'parameter') {
          const weightDecay = operation.decay ? update.weightDecay : 0;
          this.#optimizer.update(operation.name, slope, { ...update, weightDecay, scale });
        } else if (operation.type === 'parameterRows' && rows.operation.type === 'input') {
          const settings = { ...update, learningRate: update.rowLearningRate, scale };
          this.#optimizer.updateRows(operation.name, feeds[rows.operation.name].data, slope, settings);
        }
      });
    }
    return { loss: value.data[0], gradientNorm };
  }

  async run(output: Tensor, feeds: Feeds): Promise<Value> {
    if (!this.#runs.has(output))
      this.#runs.set(output, await this.compile([output], this.#optimizer.state.weights));
    return (await this.#runs.get(output)!.run(feeds))[0];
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

  async #compileStep(loss: Tensor): Promise<{ program: Program; parameters: Tensor[] }> {
    const parameters = parametersOf(loss);
    const names = parameters.map(({ operation }) => (operation as { name: string }).name);
    if (new Set(names).size < names.length) throw new TypeError('A weight must enter a graph as one tensor.');
    const slopes = gradients(loss, parameters);
    const outputs = [total(loss), addAll(slopes.map(squaredNorm)), ...slopes];
    return { program: await this.compile(outputs, this.#optimizer.state.weights), parameters };
  }
}
