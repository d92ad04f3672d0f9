// The public types. They name no other package, since this one installs none.

/** A bundle, or where to get one. In Node, a string that is no http(s) address is a path. */
export type BundleSource = Uint8Array | ArrayBuffer | Blob | Response | URL | string;

/** As `@covtinet/classify` gives it. */
export interface Prediction<Label extends string = string, Answer extends Label | null = Label> {
  /** The likeliest label, or null if `abstain` declines the text. */
  label: Answer;
  /** Every label that applies, if the model allows several. */
  labels?: Label[];
  /** Each label's probability. */
  scores: Record<Label, number>;
  /** From 0 to 1: how like the training texts this one is. It is 0 if the model knows nothing in it. */
  familiarity?: number;
  top?: { label: Label; score: number }[];
}

export interface PredictOptions {
  /** Also list this many of the likeliest labels. */
  top?: number;
  /** Decline texts of a lower familiarity. */
  abstain?: number;
  signal?: AbortSignal;
}

export interface Model<Label extends string = string> {
  readonly kind: string;
  readonly labels: readonly Label[];
  /** Present if a text may have any number of labels. */
  readonly multiLabel?: { thresholds: number[]; atLeastOne: boolean };
  /** One prediction a text, in order. Calls may overlap. The work is done on the calling thread. */
  predict(
    texts: readonly string[],
    options?: PredictOptions & { abstain?: undefined },
  ): Promise<Prediction<Label>[]>;
  predict(texts: readonly string[], options?: PredictOptions): Promise<Prediction<Label, Label | null>[]>;
  /** Waits for running calls, then frees ONNX Runtime's memory. A classic model has none. */
  dispose(): Promise<void>;
}

/** Opens a bundle. `Label` is the caller's word for what its labels are. Bytes are used in place: do not change them. */
export type Open = <Label extends string = string>(
  source: BundleSource | Promise<BundleSource>,
) => Promise<Model<Label>>;
