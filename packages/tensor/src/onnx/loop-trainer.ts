// Node's binding cannot leave a value on a CUDA device between runs. So many steps are one run, of a loop over
// steps around a loop over their passes, and the state crosses the bus once each way for all of them.
import ort from 'onnxruntime-node';
import type { OptimizerState, Program, StartingState, Step, StepResult, Trainer } from '../backend.js';
import { bindLeaves } from '../bind-leaves.js';
import { flattenState, isState, keyOf, StepGraphs, type Transition } from '../device/step-graphs.js';
import { nameOf, type Feeds, type Tensor, type Value, type Weights } from '../tensor.js';
import { prepare, type Prepared } from './emit.js';
import { GraphWriter } from './graph-writer.js';
import { onnxProgram } from './onnx-program.js';
import { FeedPacker, feedReader } from './packed-feeds.js';
import { fromOrt, openSession, sessions, toOrt, type Place, type Session } from './session.js';

/** A call ends early once its batches take this much. */
const MAX_FEED_BYTES = 2 ** 29;

const fedLeaves = ({ leaves }: Prepared): Tensor[] => leaves.filter((leaf) => !isState(leaf));

export class LoopTrainer implements Trainer {
  /** At tens of milliseconds a step, a call takes seconds: far longer than its copies, and soon enough for Ctrl-C. */
  readonly stepsPerCall = 200;
  readonly #graphs: StepGraphs;
  readonly #state: Weights;
  readonly #prepared = new Map<Transition, Prepared>();
  /** The kinds of pass that the session knows. */
  #passes: Transition[] = [];
  #session?: Session;
  readonly #runs = new Map<Tensor, Program>();

  constructor(
    state: StartingState,
    private readonly fixed: Weights,
    private readonly place: Place,
  ) {
    this.#graphs = new StepGraphs(state.weights);
    const copies = Object.entries(flattenState(state)).map(([key, { shape, data }]) => [
      key,
      { shape, data: data.slice() },
    ]);
    this.#state = Object.fromEntries(copies);
  }

  async take(steps: readonly Step[]): Promise<StepResult[]> {
    await this.#dropRuns();
    const needed = steps.flatMap(({ passes }) => passes.map(({ loss }) => this.#graphs.pass(loss, true)));
    if (needed.some((pass) => !this.#passes.includes(pass))) {
      await this.#session?.dispose();
      this.#passes = [...new Set([...this.#passes, ...needed])];
      this.#session = await openSession(this.#write(), this.place);
    }
    const results: StepResult[] = [];
    while (results.length < steps.length) results.push(...(await this.#call(steps.slice(results.length))));
    return results;
  }

  /** The weights are compiled in, so they cross the bus once for all the runs between two updates. */
  async run(output: Tensor, feeds: Feeds): Promise<Value> {
    if (!this.#runs.has(output)) {
      const fixed = { ...this.fixed, ...(await this.state()).weights };
      this.#runs.set(output, await onnxProgram(sessions, [output], { fixed }, this.place));
    }
    return (await this.#runs.get(output)!.run(feeds))[0];
  }

  async assign(name: string, data: Float32Array): Promise<void> {
    await this.#dropRuns();
    this.#state[keyOf('weights', name)].data.set(data);
  }

  state(): Promise<OptimizerState> {
    return this.#graphs.collect((key) => this.#state[key]);
  }

  async dispose(): Promise<void> {
    await this.#dropRuns();
    await this.#session?.dispose();
    [this.#session, this.#passes] = [undefined, []];
  }

  async #dropRuns(): Promise<void> {
    for (const program of this.#runs.values()) await program.dispose();
    this.#runs.clear();
  }

  #prepare(transition: Transition): Prepared {
    if (!this.#prepared.has(transition))
      this.#prepared.set(transition, prepare(transition.outputs, { fixed: this.fixed }));
    return this.#prepared.get(transition)!;
  }

  /** Takes as many of `steps` as fit. The head of a pass is its kind; that of an update says where its passes are. */
  async #call(steps: readonly Step[]): Promise<StepResult[]> {
    const { update } = this.#graphs;
    const bound = (transition: Transition, feeds: Feeds, seed?: string): Value[] => {
      const leaves = fedLeaves(this.#prepare(transition));
      return leaves.map(bindLeaves(leaves, feeds, this.fixed, seed).valueOf);
    };
    const [packer, updateRows] = [new FeedPacker(), [] as bigint[]];
    for (const step of steps) {
      if (packer.bytes > MAX_FEED_BYTES) break;
      const first = packer.rows;
      for (const { loss, feeds, seed } of step.passes) {
        const pass = this.#graphs.pass(loss, true);
        packer.add([this.#passes.indexOf(pass), 0], bound(pass, feeds, seed));
      }
      updateRows.push(BigInt(packer.rows));
      packer.add([first, step.passes.length], bound(update, this.#graphs.updateFeeds(step)));
    }
    const state = this.#keys().map((key) => toOrt(this.#state[key]));
    const outputs = await this.#session!.run([
      ...packer.finish(),
      new ort.Tensor(BigInt64Array.from(updateRows)),
      ...state,
    ]);
    const [losses, norms] = outputs.splice(-2).map(({ data }) => data as Float32Array);
    update.changes.forEach((key, index) => (this.#state[key] = fromOrt(outputs[index]) as Weights[string]));
    return updateRows.map((_, step) => ({ loss: losses[step], gradientNorm: norms[step] }));
  }

  /** The state that the loop takes: what it changes, then what it only reads. */
  #keys(): string[] {
    const read = this.#passes.flatMap((pass) => this.#prepare(pass).leaves.filter(isState).map(nameOf));
    return [...new Set([...this.#graphs.update.changes, ...read.filter((key) => key in this.#state)])];
  }

  #write(): Parameters<typeof openSession>[0] {
    const [graph, { update }] = [new GraphWriter(this.place.device), this.#graphs];
    const reader = feedReader(graph);
    const updateRows = graph.input(['steps'], 'int64');
    const given = new Map(this.#keys().map((key) => [key, graph.input(this.#state[key].shape, 'float32')]));
    const zip = (keys: string[], values: string[]): [string, string][] =>
      keys.map((key, index) => [key, values[index]]);
    const apply = (transition: Transition, row: string, state: Map<string, string>): string[] => {
      const prepared = this.#prepare(transition);
      const fed = reader.leaves(row, fedLeaves(prepared));
      return prepared.write(
        graph,
        prepared.leaves.map((leaf) => (isState(leaf) ? state.get(nameOf(leaf))! : fed.shift()!)),
      );
    };
    const slopeKeys = this.#passes[0].changes;
    const anyPass = (kind: number, row: string, state: Map<string, string>): string[] => {
      if (kind === this.#passes.length - 1) return apply(this.#passes[kind], row, state);
      const isIt = graph.operator('Equal', [reader.head(row, 0), graph.integers([kind])]);
      return graph.operatorWithOutputs(1 + slopeKeys.length, 'If', [isIt], {
        then_branch: graph.subgraph(0, () => apply(this.#passes[kind], row, state)),
        else_branch: graph.subgraph(0, () => anyPass(kind + 1, row, state)),
      });
    };

    const steps = graph.operator('Squeeze', [graph.integers(['steps'])]);
    const results = graph.loop(
      steps,
      update.changes.map((key) => given.get(key)!),
      (step, current) => {
        const state = new Map([...given, ...zip(update.changes, current)]);
        const row = reader.row(graph.operator('Gather', [updateRows, step]));
        const zeros = this.#passes[0].outputs.map(({ shape }) =>
          graph.operator('Expand', [graph.scalar(0), graph.integers(shape)]),
        );
        const [loss, ...slopes] = graph.loop(reader.head(row, 1), zeros, (pass, [earlier, ...sums]) => {
          const own = reader.row(graph.operator('Add', [reader.head(row, 0), pass]));
          const [share, ...next] = anyPass(0, own, new Map([...state, ...zip(slopeKeys, sums)]));
          return [graph.operator('Add', [earlier, share]), ...next];
        });
        const [norm, ...next] = apply(update, row, new Map([...state, ...zip(slopeKeys, slopes)]));
        return [...next, loss, norm];
      },
    );
    return {
      ...graph.finish(results.map((value) => ({ value, dtype: 'float32' }))),
      inputNames: [...reader.inputNames, updateRows, ...given.values()],
    };
  }
}
