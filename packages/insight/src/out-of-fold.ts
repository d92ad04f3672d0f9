import { takenBy, requireKind, sharedOptions, type CrossPrediction } from '@covtinet/classifiers-core';
import { checkTrainOptions, crossPredictWith } from '@covtinet/classifiers-core/node';
import { catalog } from '@covtinet/classify/catalog';
import {
  InputError,
  note,
  withoutUndefined,
  type AnyExample,
  type ProgressEvent,
  type RunControl,
} from '@covtinet/core';

/** What `auto` blends, with their weights. Both score every row for little more than the cost of one fit. */
const BLENDED = { svm: 1, encoder: 4 };
/** What it turns to for options that neither takes. */
const OTHERS = ['logistic', 'naive-bayes', 'covtinet'];
/** Past this many rows an encoder takes long, and its scores are no longer exact. */
const MOST_ENCODED = 8000;

type Options = { model?: string; [option: string]: unknown };

/** A kind, its options, and its weight in the blend. */
export interface Judge {
  options: Options & { model: string };
  weight: number;
  /** Whether the audit may go on without it. */
  isOptional?: boolean;
}

function judgesOfAuto({ encoder, timeBudget, ...given }: Options): Judge[] {
  const own = Object.keys(given).filter((key) => !(key in sharedOptions.shape));
  const takesAll = (model: string): boolean =>
    own.every((key) => key in requireKind(catalog.kinds, model).options.shape);
  const judges: Judge[] = takesAll('svm')
    ? [{ options: { ...given, model: 'svm' }, weight: BLENDED.svm }]
    : [];
  const isNamed = encoder !== undefined && encoder !== 'none';
  if (isNamed || (encoder === undefined && takesAll('encoder'))) {
    const options = withoutUndefined({ ...given, encoder, timeBudget, model: 'encoder' });
    judges.push({ options, weight: BLENDED.encoder, isOptional: !isNamed && judges.length > 0 });
  }
  if (judges.length > 0) return judges;
  const model = OTHERS.find(takesAll);
  if (model) return [{ options: { ...given, model }, weight: 1 }];
  throw new InputError(
    'bad-option',
    `No model that auto tries takes all of ${own.map((key) => `\`${key}\``).join(', ')}.`,
    {
      remedy: 'Leave some out, or name a `model`.',
    },
  );
}

/** The models that these training options ask for. It throws if they are wrong, so call it before any long work. */
export function chooseJudges(options: Options): Judge[] {
  const { model = 'auto', ...given } = withoutUndefined(options);
  checkTrainOptions(catalog, { ...given, model });
  const refuse = (option: string, reason: string): never => {
    throw new InputError('bad-option', `An audit takes no \`${option}\`, since ${reason}.`, {
      remedy: 'Leave it out.',
    });
  };
  if (given.tuningEpochs) refuse('tuningEpochs', 'a tuned encoder has learnt the labels that it is to judge');
  if ('valid' in given) refuse('valid', 'it scores every row out of fold');
  for (const option of ['resume', 'checkpoint']) if (option in given) refuse(option, 'it keeps no run');

  const judges = model === 'auto' ? judgesOfAuto(given) : [{ options: { ...given, model }, weight: 1 }];
  return judges.map((judge) => {
    const { kind } = checkTrainOptions(catalog, judge.options);
    if (given.validFraction && !kind.needsValidation && !kind.composite)
      refuse('validFraction', `${kind.name} needs no validation rows`);
    return { ...judge, options: { ...takenBy(kind, { tuningEpochs: 0 }), ...judge.options } };
  });
}

/** Odds are averaged in their logarithms, so one model that is sure of a label's absence is heard. */
function blend(found: { answer: CrossPrediction; weight: number }[]): CrossPrediction {
  const [{ answer: first }] = found;
  const total = found.reduce((sum, { weight }) => sum + weight, 0);
  const mean = (of: (answer: CrossPrediction) => number): number =>
    found.reduce((product, { answer, weight }) => product * of(answer) ** (weight / total), 1);
  const probabilities = first.probabilities.map((own, row) => {
    const odds = own.map((_, label) => mean((answer) => answer.probabilities[row][label]));
    if (first.thresholds)
      return odds.map((yes, label) => yes / (yes + mean((answer) => 1 - answer.probabilities[row][label])));
    const all = odds.reduce((a, b) => a + b);
    return odds.map((value) => value / all);
  });
  const thresholds = first.thresholds?.map((_, label) => mean((answer) => answer.thresholds![label]));
  return { ...first, probabilities, thresholds };
}

/** The judges' blended out-of-fold probabilities, and the names of those that took part. */
export async function scoreOutOfFold(
  examples: readonly AnyExample[],
  judges: Judge[],
  folds: number,
  control: RunControl,
): Promise<CrossPrediction & { models: string[] }> {
  // What several models find of the data is said once, and their epochs not at all.
  const heard = new Set<string>();
  const onProgress = (event: ProgressEvent): void => {
    if (event.type === 'note' && (event.detail || heard.has(event.message))) return;
    if (event.type === 'note') heard.add(event.message);
    control.onProgress?.(event);
  };
  const found = [];
  for (const { options, weight, isOptional } of judges) {
    if (isOptional && examples.length > MOST_ENCODED) {
      note(control, `With over ${MOST_ENCODED} rows, an encoder takes part only if \`encoder\` names one.`);
      continue;
    }
    try {
      const answer = await crossPredictWith(catalog, examples, { ...options, ...control, onProgress }, folds);
      found.push({ answer, weight, model: options.model });
    } catch (error) {
      if (!(
        isOptional &&
        error instanceof InputError &&
        ['download-failed', 'too-slow'].includes(error.code)
      ))
        throw error;
      note(control, `Going on without an encoder, which finds more wrong labels. ${error.problem}`);
    }
  }
  return { ...blend(found), models: found.map(({ model }) => model) };
}
