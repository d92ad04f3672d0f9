import { requireKind } from '@covtinet/classifiers-core';
import { KINDS } from '@covtinet/classify/catalog';
import type { ModelResult, SavedModel } from './results.js';
import type { Done } from './running/step-cache.js';
import type { Session } from './session.js';
import type { Source } from './steps/step.js';
import { mean, type Contender } from './train-models.js';

export interface Winner {
  source: Source;
  facts: SavedModel;
}

const headline = ({ accuracy, macroF1, microF1 }: ModelResult['test']): ModelResult['test'] => ({
  accuracy,
  macroF1,
  microF1,
});

/** With no validation texts to stop it, a network takes as many epochs as its runs did. */
function epochsOf({ recipe: { options }, runs }: Contender['members'][number]): object {
  const kind = requireKind(KINDS, options.model);
  const epochs = Math.round(mean(runs.map(({ output }) => output.history.length)));
  if (!kind.needsValidation || epochs === 0) return {};
  // A model of two stages records the epochs of the second.
  if (!('recurrentEpochs' in kind.options.shape)) return { epochs };
  return { recurrentEpochs: epochs, ...(options.fineTune === false && { epochs: undefined }) };
}

/** The winner trained again, where the study held back rows that it may now learn from; else its run number `run`. */
export async function saveWinner(
  { plan, steps, attempt }: Session,
  data: Done<'splitData'>,
  winner: Contender,
  run: number,
): Promise<Winner | undefined> {
  const { seed, fold, output } = winner.runs[run];
  const { folds, finalTrain = 0 } = data.output;
  const refit = async (): Promise<Winner> => {
    const members = winner.members.map((member) => ({
      ...member.recipe,
      options: { ...member.recipe.options, seed, ...(!plan.study.data.valid && epochsOf(member)) },
      like: member.runs[run].source,
    }));
    const done = await steps.run(`Refitting ${winner.name}`, 'refit', {
      data: data.source,
      members,
      rule: winner.rule,
    });
    const { test } = done.output;
    return {
      source: done.source,
      facts: { examples: finalTrain, refitted: true, test: test && headline(test) },
    };
  };
  const keep = async (): Promise<Winner> => ({
    source: await winner.saved(run),
    facts: { examples: folds[fold].train, refitted: false, test: headline(output.test) },
  });
  const refitted = finalTrain > folds[fold].train ? await attempt('Refitting the winner', refit) : undefined;
  return refitted ?? attempt('Saving the winner', keep);
}
