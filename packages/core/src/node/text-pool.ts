import { noteTexts, type RunControl } from '../progress.js';
import { requireTexts } from '../texts.js';
import { Thread } from './thread.js';

/** A chunk takes a thread some tens of milliseconds, and the event loop well under one. */
const CHUNK_CHARACTERS = 48_000;
/** What a text costs beyond its length, in characters. */
const TEXT_OVERHEAD = 48;
/** Each worker has its own runtime, so past this many, further cores go to threads within them. */
const MAX_WORKERS = 8;

export interface PoolPlan {
  /** It calls `serveRequests`, and answers a list of texts with what it has `Computed`. */
  script: URL;
  /** The name of the work, in progress events. */
  stage: string;
  /** For a slow model, fewer characters a chunk. */
  chunkCharacters?: number;
  /** For a large model, fewer copies of it. */
  maxWorkers?: number;
}

/** What a thread computes for a chunk of texts. */
export interface Computed {
  /** [texts, numbers of a text] */
  values: Float32Array | Float64Array;
  /** Remarks for the user, such as "were cut short.", each with the positions of the texts that it is about. */
  remarks: Record<string, number[]>;
}

/** What a pool's script gets as its data. */
export type PoolData<Data> = Data & { threads: number };

interface Call<Item> extends RunControl {
  texts: readonly string[];
  sent: number;
  done: number;
  items: Item[];
  remarks: Map<string, number>;
  resolve: (items: Item[]) => void;
  reject: (error: unknown) => void;
}

type Slot<Item> = { call: Call<Item>; index: number };

/**
 * Computes an item for each text on worker threads, which start as the load demands. Calls take
 * turns, so a short one does not wait for a long one, and small calls share a chunk.
 */
export class TextPool<Item> {
  #threads: Thread<string[], Computed>[] = [];
  #waiting: Call<Item>[] = [];
  readonly #running = new Set<Promise<void>>();
  /** The threads that are loading the model, and have no chunk yet. */
  readonly #warming = new Map<Thread<string[], Computed>, Promise<void>>();
  #disposed = false;

  constructor(
    private readonly plan: PoolPlan,
    private readonly data: object,
    private readonly itemOf: (values: Computed['values']) => Item,
    private readonly cores: number,
  ) {}

  run(texts: readonly string[], control: RunControl = {}): Promise<Item[]> {
    return new Promise((resolve, reject) => {
      if (this.#disposed) throw new Error('This model has been disposed.');
      requireTexts(texts);
      control.signal?.throwIfAborted();
      if (texts.length === 0) return resolve([]);
      const items = new Array<Item>(texts.length);
      this.#waiting.push({
        ...control,
        texts: [...texts],
        sent: 0,
        done: 0,
        items,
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
    for (const thread of this.#warming.keys()) thread.hold(true);
    await Promise.all(this.#warming.values());
    await Promise.all(this.#threads.splice(0).map((thread) => thread.close()));
  }

  #dispatch(): void {
    for (const call of this.#waiting) if (call.signal?.aborted) this.#fail(call, call.signal.reason);
    while (this.#waiting.length > 0) {
      const thread = this.#freeThread();
      if (!thread) return;
      const slots = this.#nextChunk();
      const run: Promise<void> = thread
        .ask(slots.map(({ call, index }) => call.texts[index]))
        .then((computed) => this.#deliver(slots, computed))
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

  #freeThread(): Thread<string[], Computed> | undefined {
    this.#threads = this.#threads.filter((thread) => thread.alive);
    const idle = this.#threads.find((thread) => thread.idle);
    const workers = Math.min(this.cores, this.plan.maxWorkers ?? MAX_WORKERS);
    if (idle || this.#threads.length === workers) return idle;
    const hasWorking = this.#threads.some((thread) => !this.#warming.has(thread));
    const threads = Math.floor(this.cores / workers);
    const thread = Thread.take<string[], Computed>(this.plan.script, { ...this.data, threads });
    this.#threads.push(thread);
    if (!hasWorking) return thread;
    // Loading takes longer than a chunk does, so the other threads go on taking chunks until this one is ready.
    // A fault shows again with its first real chunk.
    const ready = (): void => {
      this.#warming.delete(thread);
      this.#dispatch();
    };
    this.#warming.set(thread, thread.ask(['']).then(ready, ready));
    thread.hold(false);
    return undefined;
  }

  #nextChunk(): Slot<Item>[] {
    const slots: Slot<Item>[] = [];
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

  #deliver(slots: Slot<Item>[], { values, remarks }: Computed): void {
    const width = values.length / slots.length;
    slots.forEach(({ call, index }, row) => {
      call.items[index] = this.itemOf(values.subarray(row * width, (row + 1) * width));
      call.done++;
    });
    for (const [remark, rows] of Object.entries(remarks)) {
      for (const { call } of rows.map((row) => slots[row]))
        call.remarks.set(remark, (call.remarks.get(remark) ?? 0) + 1);
    }
    for (const call of new Set(slots.map((slot) => slot.call))) this.#report(call);
  }

  #report(call: Call<Item>): void {
    const { done, texts } = call;
    try {
      call.onProgress?.({
        type: 'progress',
        stage: this.plan.stage,
        done,
        total: texts.length,
        unit: 'texts',
      });
      if (done < texts.length) return;
      for (const [remark, count] of call.remarks) noteTexts(call, count, texts.length, remark);
      call.resolve(call.items);
    } catch (error) {
      this.#fail(call, error);
    }
  }

  #fail(call: Call<Item>, error: unknown): void {
    this.#waiting = this.#waiting.filter((other) => other !== call);
    call.reject(error);
  }
}
