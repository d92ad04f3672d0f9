import type { MultiLabelRule } from './decision.js';
import type { RunControl } from './progress.js';

/** One labelled text. */
export interface Example {
  text: string;
  label: string;
  id?: string;
}

/** A text with any number of labels. */
export interface MultiLabelExample {
  text: string;
  labels: readonly string[];
  id?: string;
}

export type AnyExample = Example | MultiLabelExample;

export interface Prediction {
  /** The likeliest label. */
  label: string;
  /** From a multi-label model: all the labels that apply. */
  labels?: string[];
  /** Label → probability. */
  scores: Record<string, number>;
}

export interface SaveOptions {
  /** Replace an earlier model at this path. Anything else there is never replaced. */
  force?: boolean;
}

/** What every model package trains and loads. */
export interface Classifier {
  /** The name that `train` takes as `model`. */
  readonly kind: string;
  readonly labels: readonly string[];
  /** Present if a text may have any number of labels. */
  readonly multiLabel?: MultiLabelRule;
  /** How training went: its settings, and the scores of each epoch. */
  readonly training?: Readonly<Record<string, unknown>>;
  readonly backend: string;
  readonly device: string;
  /** One prediction a text, in order. Calls may overlap, and the work is done off the event loop. */
  predict(texts: readonly string[], control?: RunControl): Promise<Prediction[]>;
  save(folder: string, options?: SaveOptions): Promise<void>;
  /** Waits for running calls, then frees the threads and memory. */
  dispose(): Promise<void>;
}
