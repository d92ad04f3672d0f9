import { loadKernel, wasmMemory } from '@covtinet/core/kernel';
import type { OptimizerState, StartingState, Update } from './backend.js';
import adamwKernel from '../dist/adamw.wasm.js';

export const [BETA1, BETA2, EPSILON] = [0.9, 0.999, 1e-8];
/** Added to the gradient's norm before clipping, as in PyTorch. */
export const CLIP_EPSILON = 1e-6;
/** Gradients enter the kernel's memory in pieces that stay in the cache. */
const PIECE = 16_384;
/** A memory ends at 4 GiB, so weights are spread over as many as they need. */
const FLOATS_PER_MEMORY = 2 ** 28;
export const SLOTS = ['weights', 'firstMoments', 'secondMoments'] as const;

interface Kernel {
  configure(
    shrink: number,
    stepSize: number,
    correction: number,
    scale: number,
    ...constants: number[]
  ): void;
  update(gradient: number, weights: number, firstMoments: number, secondMoments: number, count: number): void;
  squares(count: number): number;
}

type Settings = Update & { /** Multiplies the gradient. */ scale: number };

/** w ← shrink · w − stepSize · m / (correction · √v + ε) */
export function adamFactors({
  step,
  learningRate,
  weightDecay,
}: Update): [shrink: number, stepSize: number, correction: number] {
  return [
    1 - learningRate * weightDecay,
    learningRate / (1 - BETA1 ** step),
    1 / Math.sqrt(1 - BETA2 ** step),
  ];
}

/** AdamW in place, on weights and moments that lie in Wasm memories. */
export class AdamW {
  readonly state: OptimizerState = { weights: {}, firstMoments: {}, secondMoments: {} };
  readonly #homes = new Map<string, { kernel: Kernel; piece: Float32Array }>();

  constructor(initial: StartingState) {
    const bins: { names: string[]; floats: number }[] = [];
    for (const [name, { data }] of Object.entries(initial.weights)) {
      const floats = SLOTS.length * data.length;
      if (bins.length === 0 || bins.at(-1)!.floats + floats > FLOATS_PER_MEMORY)
        bins.push({ names: [], floats: PIECE });
      bins.at(-1)!.names.push(name);
      bins.at(-1)!.floats += floats;
    }
    for (const { names, floats } of bins) {
      const memory = wasmMemory(floats * 4);
      const all = new Float32Array(memory.buffer);
      const kernel = loadKernel<Kernel>(adamwKernel, memory);
      let end = PIECE;
      for (const name of names) {
        this.#homes.set(name, { kernel, piece: all.subarray(0, PIECE) });
        const { shape, data } = initial.weights[name];
        for (const slot of SLOTS) {
          this.state[slot][name] = { shape, data: all.subarray(end, (end += data.length)) };
          this.state[slot][name].data.set(initial[slot]?.[name].data ?? []);
        }
      }
    }
  }

  squaredNorm(name: string, gradient: Float32Array): number {
    const { kernel, piece } = this.#homes.get(name)!;
    let total = 0;
    for (let start = 0; start < gradient.length; start += PIECE) {
      const part = gradient.subarray(start, start + PIECE);
      piece.set(part);
      total += kernel.squares(part.length);
    }
    return total;
  }

  update(name: string, gradient: Float32Array, settings: Settings): void {
    this.#apply(name, [0], gradient.length, gradient, settings);
  }

  /** Lazy: the other rows and their moments stay as they are. Negative rows are skipped. */
  updateRows(name: string, rows: ArrayLike<number>, gradient: Float32Array, settings: Settings): void {
    this.#apply(name, rows, this.state.weights[name].shape[1], gradient, settings);
  }

  #apply(
    name: string,
    rows: ArrayLike<number>,
    width: number,
    gradient: Float32Array,
    settings: Settings,
  ): void {
    const { kernel, piece } = this.#homes.get(name)!;
    kernel.configure(...adamFactors(settings), settings.scale, 1 - BETA1, 1 - BETA2, EPSILON);
    const [weights, first, second] = SLOTS.map((slot) => this.state[slot][name].data.byteOffset);
    for (let start = 0; start < gradient.length; start += PIECE) {
      const end = Math.min(start + PIECE, gradient.length);
      piece.set(gradient.subarray(start, end));
      // One call for each row, or part of one, in this piece.
      for (let from = start, count; from < end; from += count) {
        const column = from % width;
        const row = rows[(from - column) / width];
        const at = 4 * (row * width + column);
        count = Math.min(width - column, end - from);
        if (row >= 0) kernel.update(4 * (from - start), weights + at, first + at, second + at, count);
      }
    }
  }
}
