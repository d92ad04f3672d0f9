import { AdamW } from './adamw.js';
import type { Backend, OptimizerState, Pass, Program, Trainer, Update } from './backend.js';
import { addSlope, type Slope } from './gradient-sum.js';
import { gradients, parametersOf } from './gradients.js';
import { reshape } from './operations/layout.js';
import { sum } from './operations/reductions.js';
import type { Feeds, Operation, Tensor, Value, Weights } from './tensor.js';

type Compile = (outputs: Tensor[], weights: Weights) => Promise<Program>;
type Parameter = Tensor & { operation: Operation & { type: 'parameter' | 'parameterRows' } };

/** Keeps the weights in main memory, where the graph reads them and AdamW updates them without a copy. */
export class HostTrainer implements Trainer {
  readonly #optimizer: AdamW;
  readonly #steps = new Map<Tensor, { program: Program; parameters: Parameter[] }>();
  readonly #runs = new Map<Tensor, Program>();

  constructor(
    state: Parameters<Backend['train']>[0],
    private readonly compile: Compile,
  ) {
    this.#optimizer = new AdamW(state);
  }

  async step(passes: readonly Pass[], update: Update): ReturnType<Trainer['step']> {
    const totals = new Map<string, Slope>();
    const undecayed = new Set<string>();
    let totalLoss = 0;
    for (const { loss, feeds, seed } of passes) {
      if (!this.#steps.has(loss)) this.#steps.set(loss, await this.#compileStep(loss));
      const { program, parameters } = this.#steps.get(loss)!;
      const [value, ...slopes] = await program.run(feeds, seed);
      totalLoss += value.data[0];
      parameters.forEach(({ operation, inputs: [table] }, index) => {
        const rows = table?.operation.type === 'input' ? feeds[table.operation.name].data : undefined;
        const slope = { data: slopes[index].data as Float32Array, rows };
        totals.set(operation.name, addSlope(totals.get(operation.name), slope));
        if (operation.type === 'parameter' && !operation.decay) undecayed.add(operation.name);
      });
    }
    const squares = [...totals].map(([name, { data }]) => this.#optimizer.squaredNorm(name, data));
    const gradientNorm = Math.sqrt(squares.reduce((a, b) => a + b, 0));
    if (Number.isFinite(gradientNorm)) {
      const scale = Math.min(1, update.clipNorm / (gradientNorm + 1e-6));
      for (const [name, { data, rows }] of totals) {
        const settings = { ...update, scale, weightDecay: undecayed.has(name) ? 0 : update.weightDecay };
        if (rows)
          this.#optimizer.updateRows(name, rows, data, { ...settings, learningRate: update.rowLearningRate });
        else this.#optimizer.update(name, data, settings);
      }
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
    const parameters = (parametersOf(loss) as Parameter[]).filter(
      ({ operation }) => operation.name in weights,
    );
    const names = parameters.map(({ operation }) => operation.name);
    if (new Set(names).size < names.length) throw new TypeError('A weight must enter a graph as one tensor.');
    const outputs = [reshape(sum(loss), []), ...gradients(loss, parameters)];
    return { program: await this.compile(outputs, weights), parameters };
  }
}
