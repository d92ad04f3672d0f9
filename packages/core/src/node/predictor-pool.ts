import type { Prediction } from '../classifier.js';
import { predictionOf } from '../decision.js';
import { InputError } from '../errors.js';
import { noteTexts, type RunControl } from '../progress.js';
import type { Scored } from './predictor-protocol.js';
import { PredictorThread } from './predictor-thread.js';

/** A chunk takes a thread some tens of milliseconds, and the event loop well under one. */
const CHUNK_CHARACTERS = 48_000;
/** What a text costs beyond its length, in characters. */
const TEXT_OVERHEAD = 48;
/** Each worker has its own runtime, so past this many, further cores go to threads within them. */
const MAX_WORKERS = 8;

export interface PoolPlan {
  script: URL;
  /** For a slow model, fewer characters a chunk. */
  chunkCharacters?: number;
  /** For a large model, fewer copies of it. */
  maxWorkers?: number;
}

interface Call extends RunControl {
  texts: readonly string[];
  sent: number;
  done: number;
  predictions: Prediction[];
  remarks: Map<string, number>;
  resolve: (predictions: Prediction[]) => void;
  reject: (error: unknown) => void;
}

type Slot = { call: Call; index: number };

/**
 * Runs a model's `servePredictions` script on worker threads, which start as the load demands. Calls take
 * turns, so a short one does not wait for a long one, and small calls share a chunk.
 */
export class PredictorPool {
  #threads: PredictorThread[] = [];
  #waiting: Call[] = [];
  readonly #running = new Set<Promise<void>>();
  #disposed = false;

  constructor(
    private readonly plan: PoolPlan,
    private readonly model: unknown,
    private readonly outputs: Parameters<typeof predictionOf>[1],
    private readonly cores: number,
  ) {}

  predict(texts: readonly string[], control: RunControl = {}): Promise<Prediction[]> {
    return new Promise((resolve, reject) => {
      if (this.#disposed) throw new Error('This classifier has been disposed.');
      if (!Array.isArray(texts) || texts.findIndex((text) => typeof text !== 'string') >= 0) {
        throw new InputError('bad-data', 'The texts to predict must be an array of strings.');
      }
      control.signal?.throwIfAborted();
      if (texts.length === 0) return resolve([]);
      const predictions = new Array<Prediction>(texts.length);
      this.#waiting.push({
        ...control,
        texts: [...texts],
        sent: 0,
        done: 0,
        predictions,
        remarks: new Map(),
        resolve,
        reject,
      });
      this.#dispatch();
    });
  }

  async dispose(): Promise<void> {
    this.#disposed = true;
    while (this.#running.size > 0) await Promise.all(this.#running);
    await Promise.all(this.#threads.splice(0).map((thread) => thread.close()));
  }

  #dispatch(): void {
    for (const call of this.#waiting) if (call.signal?.aborted) this.#fail(call, call.signal.reason);
    while (this.#waiting.length > 0) {
      const thread = this.#freeThread();
      if (!thread) return;
      const slots = this.#nextChunk();
      const run: Promise<void> = thread
        .score(slots.map(({ call, index }) => call.texts[index]))
        .then((scored) => this.#deliver(slots, scored))
        .catch((error: unknown) =>
          new Set(slots.map(({ call }) => call)).forEach((call) => this.#fail(call, error)),
        )
        .finally(() => {
          this.#running.delete(run);
          this.#dispatch();
        });
      this.#running.add(run);
    }
  }

  #freeThread(): PredictorThread | undefined {
    this.#threads = this.#threads.filter((thread) => thread.alive);
    const idle = this.#threads.find((thread) => thread.idle);
    const workers = Math.min(this.cores, this.plan.maxWorkers ?? MAX_WORKERS);
    if (idle || this.#threads.length === workers) return idle;
    const hasWorking = this.#threads.some(({ warming }) => !warming);
    const thread = new PredictorThread(this.plan.script, this.model, Math.floor(this.cores / workers));
    this.#threads.push(thread);
    if (!hasWorking) return thread;
    // Loading takes longer than a chunk does, so the other threads go on taking chunks until this one is ready.
    void thread.warmUp().then(() => this.#dispatch());
    return undefined;
  }

  #nextChunk(): Slot[] {
    const slots: Slot[] = [];
    const { chunkCharacters = CHUNK_CHARACTERS } = this.plan;
    let characters = 0;
    while (characters < chunkCharacters && this.#waiting.length > 0) {
      const call = this.#waiting.shift()!;
      while (characters < chunkCharacters && call.sent < call.texts.length) {
        characters += call.texts[call.sent].length + TEXT_OVERHEAD;
        slots.push({ call, index: call.sent++ });
      }
      if (call.sent < call.texts.length) this.#waiting.push(call);
    }
    return slots;
  }

  #deliver(slots: Slot[], { probabilities, remarks }: Scored): void {
    const { labels } = this.outputs;
    slots.forEach(({ call, index }, row) => {
      const scores = probabilities.subarray(row * labels.length, (row + 1) * labels.length);
      call.predictions[index] = predictionOf(scores, this.outputs);
      call.done++;
    });
    for (const [remark, rows] of Object.entries(remarks)) {
      for (const { call } of rows.map((row) => slots[row]))
        call.remarks.set(remark, (call.remarks.get(remark) ?? 0) + 1);
    }
    for (const call of new Set(slots.map((slot) => slot.call))) this.#report(call);
  }

  #report(call: Call): void {
    const { done, texts } = call;
    try {
      call.onProgress?.({ type: 'progress', stage: 'Predicting', done, total: texts.length, unit: 'texts' });
      if (done < texts.length) return;
      for (const [remark, count] of call.remarks) noteTexts(call, count, texts.length, remark);
      call.resolve(call.predictions);
    } catch (error) {
      this.#fail(call, error);
    }
  }

  #fail(call: Call, error: unknown): void {
    this.#waiting = this.#waiting.filter((other) => other !== call);
    call.reject(error);
  }
}
