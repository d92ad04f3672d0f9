import { parentPort, workerData } from 'node:worker_threads';
import { InputError } from '../errors.js';
import { ThreadState, type Reply, type Scored, type ThreadData } from './predictor-protocol.js';

export type Scorer = (texts: string[]) => Promise<Scored>;

/** The body of a `PredictorPool`'s thread. `open` runs once, and must do all loading of native code. */
export function servePredictions<Model>(open: (model: Model, threads: number) => Promise<Scorer>): void {
  const { model, threads, state } = workerData as ThreadData<Model>;
  let scorer: Promise<Scorer> | undefined;

  const answer = async (texts: string[]): Promise<Reply> => {
    try {
      scorer ??= open(model, threads);
      const scored = await (await scorer)(texts);
      if (scored.probabilities.every(Number.isFinite)) return { scored };
      throw new InputError('bad-model', 'The model is damaged: a score is not a number.', {
        remedy: 'Copy it again.',
      });
    } catch (error) {
      return error instanceof InputError
        ? { refusal: { code: error.code, problem: error.problem, remedy: error.remedy } }
        : { error };
    }
  };

  parentPort!.on('message', async (texts: string[]) => {
    if (Atomics.compareExchange(state, 0, ThreadState.idle, ThreadState.busy) === ThreadState.closed) return;
    const reply = await answer(texts);
    Atomics.store(state, 0, ThreadState.idle);
    Atomics.notify(state, 0);
    parentPort!.postMessage(reply);
  });
}
