import { findKind, openModel, type AnyKind, type Engine, type Scorer } from '@covtinet/classifiers-core';
import {
  InputError,
  parseCall,
  predictionOf,
  predictOptions,
  refinePrediction,
  requireTexts,
  type OpenPrediction,
} from '@covtinet/core';
import { unpackBundle, type Crc32 } from '@covtinet/core/bundle';
import crc from 'crc-32';
import type { Model, PredictOptions } from './model.js';
import type { NamedBytes } from './read-source.js';

export type Opener = Pick<AnyKind, 'name' | 'open'>;

/** What an entry of the package can run. */
export interface Host {
  openers: readonly Opener[];
  /** What to do about a kind that is not among them. */
  remedy: string;
  backend?: () => Promise<unknown>;
}

/** Texts are scored this many at a time, which bounds the memory of a long call. */
const CHUNK = 256;

const crc32: Crc32 = (pieces) => pieces.reduce((sum, piece) => crc.buf(piece, sum), 0) >>> 0;

/** Each scorer that it opens joins `scorers`. */
function engineOf({ openers, remedy, backend }: Host, scorers: Scorer[]): Engine {
  return {
    threads: 1,
    int8: false,
    backend: backend!,
    kindOf(name) {
      const opener = findKind(openers, name);
      if (!opener) throw new InputError('unavailable', `This bundle holds a "${name}" model.`, { remedy });
      const open: Opener['open'] = async (model, engine) => {
        const scorer = await opener.open(model, engine);
        scorers.push(scorer);
        return scorer;
      };
      // Scoring asks a kind for nothing else.
      return { name, open } as AnyKind;
    },
  };
}

export async function openBundle<Label extends string>(
  { bytes, name = 'bundle' }: NamedBytes,
  host: Host,
): Promise<Model<Label>> {
  const stored = await unpackBundle(bytes, crc32, name);
  const { manifest } = stored;
  const scorers: Scorer[] = [];
  const release = async (): Promise<void> => {
    for (const scorer of scorers.splice(0)) await scorer.dispose?.();
  };
  let answer: Awaited<ReturnType<typeof openModel>>;
  try {
    answer = await openModel(stored, engineOf(host, scorers));
    // So that a damaged model fails now and not later.
    await answer(['']);
  } catch (error) {
    await release();
    throw error;
  }

  // A scorer has one set of buffers, so calls take turns.
  let turn: Promise<unknown> = Promise.resolve();
  let isDisposed = false;

  async function predictNow(texts: string[], options?: PredictOptions): Promise<OpenPrediction[]> {
    const { settings, control } = parseCall(predictOptions, options);
    const predictions: OpenPrediction[] = [];
    for (let first = 0; first < texts.length; first += CHUNK) {
      control.signal?.throwIfAborted();
      const { probabilities, familiarity } = await answer(texts.slice(first, first + CHUNK));
      for (const [row, scores] of probabilities.entries())
        predictions.push(refinePrediction(predictionOf(scores, manifest, familiarity?.[row]), settings));
    }
    return predictions;
  }

  async function predict(texts: readonly string[], options?: PredictOptions): Promise<OpenPrediction[]> {
    if (isDisposed) throw new Error('This model has been disposed.');
    requireTexts(texts);
    const own = [...texts];
    const result = turn.then(() => predictNow(own, options));
    turn = result.catch(() => undefined);
    return result;
  }

  return {
    kind: manifest.kind,
    labels: Object.freeze([...manifest.labels] as Label[]),
    multiLabel: manifest.multiLabel,
    predict: predict as Model<Label>['predict'],
    dispose() {
      isDisposed = true;
      return turn.then(release);
    },
  };
}
