/// <reference lib="esnext.disposable" preserve="true" />
import type { MultiLabelRule, OpenPrediction, PredictOptions, Prediction } from './decision.js';

interface Learnable<Label extends string> {
  text: string;
  id?: string;
  /** How much the example counts in training, where the usual one counts 1. */
  sampleWeight?: number;
  /** Label → probability, to learn from in place of the hard label: another model's `scores`, say. */
  softLabels?: Partial<Record<Label, number>>;
}

/** One labelled text. */
export interface Example<Label extends string = string> extends Learnable<Label> {
  label: Label;
}

/** A text with any number of labels. */
export interface MultiLabelExample<Label extends string = string> extends Learnable<Label> {
  labels: readonly Label[];
}

export type AnyExample<Label extends string = string> = Example<Label> | MultiLabelExample<Label>;

export interface SaveOptions {
  /** Replace an earlier model at this path. Anything else there is never replaced. */
  force?: boolean;
}

/** A trained model of any kind. */
export interface Classifier<Label extends string = string> extends AsyncDisposable {
  /** The name that `train` takes as `model`. */
  readonly kind: string;
  readonly labels: readonly Label[];
  /** Present if a text may have any number of labels. */
  readonly multiLabel?: MultiLabelRule;
  /** How training went: its settings, and the scores of each epoch. */
  readonly training?: Readonly<Record<string, unknown>>;
  /** What `explain` and `suggest` need of the training texts: the words that mark each label, and hashes of the texts. */
  readonly digest?: { keywords: string[]; texts?: string };
  readonly backend: string;
  readonly device: string;
  /** One prediction a text, in order. Calls may overlap, and the work is done off the event loop. */
  predict(
    texts: readonly string[],
    options?: PredictOptions & { abstain?: undefined },
  ): Promise<Prediction<Label>[]>;
  predict(texts: readonly string[], options?: PredictOptions): Promise<OpenPrediction<Label>[]>;
  save(folder: string, options?: SaveOptions): Promise<void>;
  /** Waits for running calls, then frees the threads and memory. `await using` calls it. */
  dispose(): Promise<void>;
}
