/** Texts with what is to be learnt from each. */
export interface Rows {
  texts: string[];
  /** The numbers of each text's labels. */
  targets: number[][];
  /** How much each text counts. */
  weights: number[];
  /** If any text has soft labels: for every text, the probability of each label. */
  soft?: number[][];
}

/** What every model learns from: cleaned, labelled, weighed and split. */
export interface Task {
  labels: string[];
  multiLabel: boolean;
  train: Rows;
  /** May be empty. */
  valid: Rows;
  /** Whether `valid` was split off the examples, so that the final model may learn from it too. */
  isSplit: boolean;
  dataHash: string;
}

export const NO_ROWS: Rows = { texts: [], targets: [], weights: [] };

export function pickRows({ texts, targets, weights, soft }: Rows, places: readonly number[]): Rows {
  const pick = <Item>(items: Item[]): Item[] => places.map((place) => items[place]);
  return { texts: pick(texts), targets: pick(targets), weights: pick(weights), soft: soft && pick(soft) };
}

/** The task with nothing set aside: rows that were split off follow the others. */
export function rejoined(task: Task): Task {
  if (!task.isSplit) return task;
  const { train, valid } = task;
  const all = {
    texts: train.texts.concat(valid.texts),
    targets: train.targets.concat(valid.targets),
    weights: train.weights.concat(valid.weights),
    soft: train.soft?.concat(valid.soft!),
  };
  return { ...task, train: all, valid: NO_ROWS, isSplit: false };
}

/** The probability that a text should get for a label. */
export function targetOf(
  { targets, soft }: Pick<Rows, 'targets' | 'soft'>,
  row: number,
  label: number,
): number {
  return soft ? soft[row][label] : Number(targets[row].includes(label));
}

/** For each label, the total weight of its texts. */
export function labelWeights(
  { targets, weights }: Pick<Rows, 'targets' | 'weights'>,
  classes: number,
): number[] {
  const totals = new Array<number>(classes).fill(0);
  targets.forEach((labels, row) => labels.forEach((label) => (totals[label] += weights[row])));
  return totals;
}

/** Each label's share of the training texts, whatever their weights. */
export function priorOf({ train: { targets }, labels }: Pick<Task, 'train' | 'labels'>): number[] {
  return labelWeights({ targets, weights: targets.map(() => 1 / targets.length) }, labels.length);
}
