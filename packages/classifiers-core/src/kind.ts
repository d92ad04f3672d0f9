import type { AnyExample, Manifest, RunControl, RunState, StoredModel } from '@covtinet/core';
import { z } from 'zod';
import type { ClassWeighting } from './class-weights.js';
import { sharedOptions, type SharedSettings } from './options.js';
import type { Task } from './task.js';

/** What a model makes of some texts. */
export interface Scored {
  /** [texts, labels], before calibration. They rise with each label's log-probability, or log-odds if several may apply. */
  scores: Float32Array | Float64Array;
  /** Remarks for the user, such as "were cut short.", each with the positions of the texts that it is about. */
  remarks?: Record<string, number[]>;
  /** The positions of the texts in which the model knows nothing. They get the labels' prior. */
  blank?: number[];
  /** For each text, how like the training texts it is, on any scale. By default, its highest probability. */
  typicality?: ArrayLike<number>;
  /** From a kind that is made of others: a member's familiarity, for a model that has none of its own. */
  familiarity?: ArrayLike<number>;
}

export interface Scorer {
  score(texts: readonly string[]): Promise<Scored>;
  dispose?(): Promise<void>;
}

/** What the host lends a kind, which touches no thread and loads no native code by itself. */
export interface Engine<Backend = unknown> {
  threads: number;
  int8: boolean;
  /** The tensor back end, for a kind that `usesBackend`. */
  backend(): Promise<Backend>;
  /** The kind of that name, for a kind that is made of others. */
  kindOf(model: string): AnyKind;
}

export interface FitContext<Backend = unknown> extends RunControl {
  engine: Engine<Backend>;
  /** For a `resumable` kind, if the run is to be. */
  checkpoint?: RunState;
}

/** A kind's own share of a stored model. The shared steps add the labels, the calibration and the rest. */
export interface Fitted extends Omit<StoredModel, 'manifest'> {
  manifest?: Partial<Manifest>;
  /** [validation rows, labels], if fitting has found them already. */
  validScores?: Float32Array;
  /**
   * Scores these training rows as a model would that had not learnt from them. Without it, `fit` runs again on the
   * other rows, so give it where that can be done in less time.
   */
  crossScore?(heldOut: readonly number[]): Promise<Scored>;
  /** Frees what `crossScore` holds. */
  dispose?(): Promise<void>;
}

export interface ExportRequest extends RunControl {
  format: 'hf' | 'onnx';
  int8?: boolean;
  /** Texts whose words join the vocabulary of a word network, with the vectors that their character n-grams give. */
  texts?: Iterable<string>;
}

/** A kind's share of an export. */
export interface Exported {
  /** As `writeExport` takes them. */
  files: Record<string, Uint8Array | string | object>;
  /**
   * For the Python package that goes with the files: the module that gives their calibrated logits, and all that it
   * needs to know. `reading` and `features` say how texts become tokens and n-grams.
   */
  python: { scorer: string; reading?: TextReading; features?: TextReading; [fact: string]: unknown };
}

interface TextReading {
  normalize: string;
  stopWords?: boolean | readonly string[];
  [setting: string]: unknown;
}

/** How a kind differs from the usual. */
interface Traits<Settings> {
  /** Whether it learns from `softLabels`. If not, they are refused. Every kind honours the rows' weights. */
  softLabels?: boolean;
  /** It is too slow to cross-validate, or picks an epoch: it is fitted once, and calibrated on the validation rows. */
  needsValidation?: boolean;
  /** It is made of other kinds, which the shared steps have calibrated, so what `fit` gives is final. */
  composite?: boolean;
  /** Where a text has one label, the weights that it learns with unless `classWeights` is given. */
  usualClassWeights?: ClassWeighting;
  /** What turns its scores into logits, as a rule. With little data, calibration stays near this. By default 1. */
  usualScale?: number;
  usesBackend?: boolean;
  /** It keeps its state in `context.checkpoint`. */
  resumable?: boolean;
  /** For a slow or large model: fewer characters in a thread's chunk, and fewer copies of the model. */
  serving?: { chunkCharacters?: number; maxWorkers?: number; maxInt8Workers?: number };
  /** The options that would do nothing beside the others, each with the reason. Giving one is an error. */
  unused?(settings: Settings): Partial<Record<keyof Settings, string | false>>;
  /** What else decides the result, such as the state of the files that the options name. */
  fingerprint?(settings: Settings, control: RunControl): Promise<object>;
}

type Shared = typeof sharedOptions.shape;
type WithShared<Own> = Omit<Shared, keyof Own> & Own;

/** A kind's options with their defaults filled in. */
export type SettingsOf<Own extends z.ZodRawShape> = z.output<z.ZodObject<WithShared<Own>>> & {
  model: string;
};

interface Behaviour<Settings, Backend> extends Traits<Settings> {
  /** What it is, in a few words, for the help and the reference. */
  about: string;
  fit(task: Task, settings: Settings, context: FitContext<Backend>): Promise<Fitted>;
  /** It may use no file, thread or Node module. */
  open(model: StoredModel, engine: Engine<Backend>): Promise<Scorer>;
  export?(model: StoredModel, request: ExportRequest): Promise<Exported>;
}

/** The contract of every model. */
export interface ModelKind<
  Name extends string,
  Own extends z.ZodRawShape,
  Backend = unknown,
> extends Behaviour<SettingsOf<Own>, Backend> {
  /** What `model` calls it. A name such as `hf:<hub id or folder>` stands for all that begin with `hf:`. */
  name: Name;
  /** The flags, the help, the study schema, the types and the reference come from this. */
  options: z.ZodObject<WithShared<Own>, z.core.$strict>;
}

export type AnySettings = Omit<SharedSettings, 'validFraction'> & { model: string; validFraction?: number };

export interface AnyKind extends Behaviour<AnySettings, unknown> {
  name: string;
  options: z.ZodObject;
}

/** Makes a kind of its own `options`, which join those that every kind takes, and what it does. */
export function defineKind<const Name extends string, Own extends z.ZodRawShape, Backend = unknown>(
  kind: Behaviour<SettingsOf<Own>, Backend> & { name: Name; options: Own },
): ModelKind<Name, Own, Backend> {
  const options = z.strictObject({ ...sharedOptions.shape, ...kind.options });
  return { ...kind, options: options as unknown as ModelKind<Name, Own>['options'] };
}

type NameOf<Name> = Name extends `${infer Prefix}:${string}` ? `${Prefix}:${string}` : Name;
type Given<Kind extends AnyKind> = z.input<Kind['options']> & RunControl & { valid?: readonly AnyExample[] };

/** What `train` takes for any of these kinds, told apart by `model`. That of `Default` may be left out. */
export type TrainOptionsOf<Kind extends AnyKind, Default extends string = never> = Kind extends unknown
  ? Given<Kind> & (Kind['name'] extends Default ? { model?: Kind['name'] } : { model: NameOf<Kind['name']> })
  : never;
