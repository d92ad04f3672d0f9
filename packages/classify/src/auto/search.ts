import {
  fitModel,
  METRIC_NAMES,
  metricOf,
  NO_ROWS,
  pickRows,
  rejoined,
  storedOf,
  takenBy,
  tryKind,
  usualFolds,
  type AnyKind,
  type FitContext,
  type Task,
} from '@covtinet/classifiers-core';
import {
  InputError,
  note,
  stateOf,
  type InputErrorCode,
  type ProgressEvent,
  type StoredModel,
} from '@covtinet/core';
import { narrow, type AutoSettings, type Candidate } from './candidates.js';
import { alone, choose, chooseWithNetwork, onFirst, type Choice, type Entry } from './choose.js';
import { linearSeconds, planNetwork, sizeOfTask, type DataSize } from './costs.js';

/** Folds are scored until they hold this many texts. */
const ENOUGH_TO_CHOOSE = 2000;
const LINEAR = ['svm', 'naive-bayes', 'logistic'];
/** With fewer rows, CovTiNet is far behind the linear models. */
const NETWORK_ROWS = 1000;
/** Beside an encoder, CovTiNet adds something only on texts of at least this many words. */
const LONG_TEXT = 80;
/** The most of what is left of the budget that a further linear model, or CovTiNet's first fit, may take. */
const LINEAR_SHARE = 0.15;
const NETWORK_SHARE = 0.45;

const WITHOUT_ENCODER: Partial<Record<InputErrorCode, string>> = {
  'too-slow': 'it would take too long',
  'download-failed': 'the hub cannot be reached. An encoder usually adds several points',
};

const nameOf = ({ entries }: Choice): string => entries.map(({ name }) => name).join(' + ');

/** One run of `auto`. It plans by estimated seconds and never by the clock, so that a seed gives one model. */
class Search {
  readonly tried: { model: string; score?: number; skipped?: string }[] = [];
  readonly #all: Task;
  readonly #size: DataSize;
  /** Of the rows of `#all`. There are none where validation rows are given. */
  readonly #folds: number[][];
  readonly #heard = new Set<string>();
  #secondsLeft: number;

  constructor(
    private readonly candidates: Map<string, Candidate>,
    private readonly task: Task,
    private readonly settings: AutoSettings,
    private readonly context: FitContext,
  ) {
    this.#all = rejoined(task);
    this.#size = sizeOfTask(this.#all);
    this.#secondsLeft = settings.timeBudget;
    this.#folds = this.#all.valid.texts.length > 0 ? [] : usualFolds(task, settings.seed, ENOUGH_TO_CHOOSE);
  }

  async run(): Promise<StoredModel> {
    const canCompare = this.#folds.length > 0 || this.#all.valid.texts.length > 0;
    if (!canCompare || this.candidates.size === 1) return this.#withoutComparing();
    const linear = await this.#tryLinear();
    const encoder = await this.#tryEncoder();
    // The first member of a blend says how familiar a text is, which an encoder does best.
    const entries = encoder ? [encoder, ...linear] : linear;
    const leader = entries.length > 0 ? choose(entries, this.task, this.settings) : undefined;
    const choice = (await this.#tryNetwork(leader, Boolean(encoder))) ?? leader!;
    note(this.context, `Keeping ${nameOf(choice)}: ${this.#describe(choice)}.`);
    return choice.model;
  }

  get #hasVectorsOrCorpus(): boolean {
    return Boolean(this.settings.vectors?.length || this.settings.corpus?.length);
  }

  /** With one candidate, or one text a label, the likeliest to win is fitted as it would be by name. */
  async #withoutComparing(): Promise<StoredModel> {
    const order = [...(this.#hasVectorsOrCorpus ? ['covtinet'] : []), 'encoder', ...LINEAR, 'covtinet'];
    const [name] = order.filter((one) => this.candidates.has(one));
    const { kind, settings } = this.candidates.get(name)!;
    const context = { ...this.context, checkpoint: stateOf(name, this.context.checkpoint) };
    const isNetwork = name === 'covtinet';
    const task = isNetwork && this.settings.validFraction !== 0 ? this.#forNetwork(true) : this.task;
    const limits = isNetwork ? this.#planNetwork(1).passes : takenBy(kind, { timeBudget: this.#secondsLeft });
    const reason =
      this.candidates.size > 1
        ? 'since there are too few examples to compare models'
        : 'the one model that suits these options';
    try {
      const model = await fitModel(kind, task, settings(limits), context);
      note(this.context, `Keeping ${name}, ${reason}.`);
      return model;
    } catch (error) {
      if (!this.#goesOnWithoutEncoder(error)) throw error;
      return this.#withoutComparing();
    }
  }

  /** CovTiNet's passes and seconds, within this share of the time that is left. */
  #planNetwork(share: number): ReturnType<typeof planNetwork> {
    const { vectors = [], embeddings, input = 'vectors', threads } = this.settings;
    const trainsVectors = input === 'vectors' && (embeddings ? embeddings.length > 0 : vectors.length < 2);
    return planNetwork(this.#size, { threads, trainsVectors, allowed: share * this.#secondsLeft });
  }

  /** The task with the first fold as its validation rows. A network that is not compared needs fewer, or none. */
  #forNetwork(isAlone: boolean): Task {
    if (this.task.valid.texts.length > 0 || this.#folds.length === 0) return this.task;
    const [first] = this.#folds;
    const held = isAlone ? first.filter((_, place) => place % 2 === 0) : first;
    if (isAlone && held.length < 30) return this.task;
    const isHeld = new Set(held);
    const { train } = this.#all;
    const rest = [...train.texts.keys()].filter((row) => !isHeld.has(row));
    return { ...this.#all, train: pickRows(train, rest), valid: pickRows(train, held), isSplit: true };
  }

  async #tryLinear(): Promise<Entry[]> {
    const entries: Entry[] = [];
    for (const name of LINEAR.filter((one) => this.candidates.has(one))) {
      const seconds = linearSeconds(name, this.#size, 1 + this.#folds.length);
      if (entries.length > 0 && seconds > LINEAR_SHARE * this.#secondsLeft)
        this.#skip(name, 'it would take too long');
      else entries.push(await this.#try(name, this.task, {}, () => seconds));
    }
    return entries;
  }

  async #tryEncoder(): Promise<Entry | undefined> {
    if (!this.candidates.has('encoder')) return undefined;
    // CovTiNet may need two fits, and the encoder can make do with the other half of the time.
    const reserved = this.#networkCannotWin(true)
      ? 0
      : Math.min(2 * this.#planNetwork(1).seconds, this.#secondsLeft / 2);
    const timeBudget = Math.max(Number.MIN_VALUE, this.#secondsLeft - reserved);
    try {
      return await this.#try(
        'encoder',
        this.task,
        { timeBudget },
        (model) => model.manifest.training!.plannedSeconds as number,
      );
    } catch (error) {
      if (this.#goesOnWithoutEncoder(error)) return undefined;
      throw error;
    }
  }

  /** An encoder that the user named must be had. */
  #goesOnWithoutEncoder(error: unknown): boolean {
    const reason = error instanceof InputError && WITHOUT_ENCODER[error.code];
    if (!reason || this.settings.encoder || this.candidates.size === 1) return false;
    this.#skip('encoder', reason);
    return this.candidates.delete('encoder');
  }

  #networkCannotWin(hasEncoder: boolean): string | undefined {
    const { rows, words } = this.#size;
    if (!this.candidates.has('covtinet')) return 'it does not take these options';
    if (this.#hasVectorsOrCorpus) return undefined;
    if (rows < NETWORK_ROWS) return `it needs ${NETWORK_ROWS} rows to win`;
    return hasEncoder && words / rows < LONG_TEXT ? 'an encoder does better on short texts' : undefined;
  }

  /** CovTiNet is too slow to cross-validate, so it meets the leader on the first fold. Gives a choice that it is part of. */
  async #tryNetwork(leader: Choice | undefined, hasEncoder: boolean): Promise<Choice | undefined> {
    if (!this.candidates.has('covtinet')) return undefined;
    const reason =
      leader &&
      (this.#networkCannotWin(hasEncoder) ??
        (leader.score === 1 && !this.#hasVectorsOrCorpus && 'nothing is left to gain'));
    if (reason) return this.#skip('covtinet', reason);
    const { seconds, passes } = this.#planNetwork(NETWORK_SHARE);
    if (leader && seconds > this.#secondsLeft && !this.#hasVectorsOrCorpus)
      return this.#skip('covtinet', 'it would take too long');
    const task = this.#forNetwork(false);
    const network = await this.#try('covtinet', task, passes, () => seconds);
    const rivals = leader?.entries.map((entry) => onFirst(entry, task.valid.texts.length)) ?? [];
    const choice = chooseWithNetwork([...rivals, network], this.task, this.settings);
    if (!choice.entries.includes(network)) return undefined;
    if (!task.isSplit || seconds > this.#secondsLeft) return choice;

    note(this.context, 'Training covtinet again, on every example.');
    const { kind, settings } = this.candidates.get('covtinet')!;
    const { length: epochs } = network.model.manifest.training!.history as unknown[];
    const own = { ...settings(passes), epochs };
    const { model: refitted } = await tryKind(
      kind,
      { ...this.#all, valid: NO_ROWS },
      own,
      this.#contextFor('refit'),
    );
    // It keeps the calibration that was found on the first fold.
    const stored = choice.model.members?.at(-1) ?? choice.model;
    stored.parts = refitted.parts;
    stored.manifest.training = refitted.manifest.training;
    return choice;
  }

  async #try(
    name: string,
    task: Task,
    more: object,
    secondsOf: (model: StoredModel) => number,
  ): Promise<Entry> {
    const { kind, settings } = this.candidates.get(name)!;
    const { model, heldOut } = await tryKind(kind, task, settings(more), this.#contextFor(name), this.#folds);
    const entry = { name, kind, model, heldOut: heldOut! };
    const choice = alone(entry, this.task, this.settings);
    this.#secondsLeft -= secondsOf(model);
    this.tried.push({ model: name, score: choice.score });
    note(this.context, `${name}: ${this.#describe(choice)}`);
    return entry;
  }

  /** What several candidates find of the data is said once, and their epochs not at all. */
  #contextFor(job: string): FitContext {
    const onProgress = (event: ProgressEvent): void => {
      if (event.type === 'note' && (event.detail || this.#heard.has(event.message))) return;
      if (event.type === 'note') this.#heard.add(event.message);
      this.context.onProgress?.(event);
    };
    return { ...this.context, onProgress, checkpoint: stateOf(job, this.context.checkpoint) };
  }

  #skip(model: string, reason: string): undefined {
    this.tried.push({ model, skipped: reason });
    note(this.context, `${model}: skipped, since ${reason}.`);
  }

  #describe({ score, decisions }: Choice): string {
    return `${METRIC_NAMES[metricOf(this.task, this.settings)]} ${(100 * score).toFixed(1)}% on ${decisions.length} held-out texts`;
  }
}

export async function search(
  kinds: Record<string, AnyKind>,
  task: Task,
  settings: AutoSettings,
  context: FitContext,
): Promise<StoredModel> {
  const run = new Search(narrow(kinds, task, settings), task, settings, context);
  const model = await run.run();
  const { training } = storedOf(model, rejoined(task), settings).manifest;
  return {
    ...model,
    manifest: {
      ...model.manifest,
      seed: settings.seed,
      dataHash: task.dataHash,
      training: { ...training, tried: run.tried },
    },
  };
}
