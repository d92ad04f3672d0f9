import { requireKind, settingsFor } from '@covtinet/classifiers-core';
import { KINDS } from '@covtinet/classify/catalog';
import type { Rule } from '@covtinet/ensemble-voting';
import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Done } from './running/step-cache.js';
import type { Selection, VectorChoice } from './select-vectors.js';
import { present, type Session } from './session.js';
import type { Source } from './steps/step.js';
import type { Recipe } from './steps/train.js';
import { isFile, type PlannedClassifier } from './study/plan.js';

type Run = Done<'trainModel' | 'voteModels'> & { seed: number; fold: number };

export interface Contender extends Pick<PlannedClassifier, 'name' | 'table'> {
  entry?: string;
  parts: string[];
  /** By seed, then by fold. */
  runs: Run[];
  /** The mean of the study's metric on validation data. */
  valid: number;
  /** The step that holds the model of a run; for a vote, perhaps by another rule. */
  saved(run: number, rule?: Rule): Promise<Source>;
  /** What to train, to make it again: itself, or the members of its vote by `rule`. */
  members: { recipe: Recipe; runs: Run[] }[];
  rule?: Rule;
}

export const mean = (values: number[]): number => values.reduce((a, b) => a + b, 0) / values.length;

async function vectorsOf(
  { sources }: Session,
  { vectors }: PlannedClassifier,
  selection: Promise<Selection>,
): Promise<Omit<VectorChoice, 'score'>[]> {
  const trained = async (find: (selection: Selection) => VectorChoice | undefined): Promise<VectorChoice> =>
    find(await selection) ?? Promise.reject(new Error('Its vectors could not be made.'));
  if (typeof vectors === 'number') return [await trained(({ fused }) => fused[vectors])];
  return Promise.all(
    vectors.map(async (one) =>
      isFile(one)
        ? { name: basename(one), sources: await sources([one]) }
        : trained(({ best }) => best.find(({ method }) => method === one)),
    ),
  );
}

/** For a model that starts from pretrained weights, a string that changes when they do. */
async function pretrainedVersion({ model, encoder }: Record<string, unknown>): Promise<string | undefined> {
  const kind = requireKind(KINDS, model);
  const fingerprint = await kind.fingerprint?.(settingsFor(kind, { model: String(model), encoder }), {});
  return (fingerprint as { pretrained?: string } | undefined)?.pretrained;
}

/** Every classifier and vote that could be made, in the study's order. */
export async function trainModels(
  session: Session,
  data: Done<'splitData'>,
  selection: Promise<Selection>,
): Promise<Contender[]> {
  const { plan, steps, attempt } = session;
  const { seeds, metric, ensembles } = plan.study;
  const repeats = seeds.flatMap((seed) => data.output.folds.map((_, fold) => ({ seed, fold })));
  async function repeat(
    name: string,
    run: (title: string, index: number) => Promise<Omit<Run, 'seed' | 'fold'>>,
  ): Promise<Pick<Contender, 'name' | 'runs' | 'valid'>> {
    const started = repeats.map(async ({ seed, fold }, index) => {
      const which = [
        ...(seeds.length > 1 ? [`seed ${seed}`] : []),
        ...(data.output.folds.length > 1 ? [`fold ${fold + 1}`] : []),
      ];
      return { ...(await run([name, ...which].join(', '), index)), seed, fold };
    });
    await Promise.allSettled(started);
    const runs = await Promise.all(started);
    return { name, runs, valid: mean(runs.map(({ output }) => output.valid[metric])) };
  }

  /** A checkpoint's folder is named from the study's own. */
  const located = (value: unknown): unknown => {
    const folder =
      typeof value === 'string' &&
      value.startsWith('hf:') &&
      resolve(session.base, value.slice('hf:'.length));
    return folder && existsSync(folder) ? `hf:${folder}` : value;
  };
  const trainings = plan.classifiers.map((planned) =>
    attempt(planned.name, async (): Promise<Contender> => {
      const options: Recipe['options'] = { ...planned.options };
      for (const [key, value] of Object.entries(options)) options[key] = located(value);
      const choices = await vectorsOf(session, planned, selection);
      if (choices[0]?.fusion) options.fusion = choices[0].fusion;
      const recipe = {
        options,
        vectors: choices.flatMap(({ sources }) => sources),
        corpus: planned.corpus && (await session.sources(planned.corpus)),
        pretrained: await pretrainedVersion(options),
      };
      const trained = await repeat(planned.name, (title, index) =>
        steps.run(`Training ${title}`, 'trainModel', {
          ...recipe,
          data: data.source,
          fold: repeats[index].fold,
          options: { ...options, seed: repeats[index].seed },
        }),
      );
      return {
        ...planned,
        ...trained,
        parts: choices.map(({ name }) => name),
        saved: async (run) => trained.runs[run].source,
        members: [{ recipe, runs: trained.runs }],
      };
    }),
  );
  const singles = present(await Promise.all(trainings));

  const votes = ensembles.flatMap(({ name, members: names, rule: rules }) =>
    rules.map((rule) => {
      const own = rules.length > 1 ? `${name}, ${rule}` : name;
      return attempt(own, async (): Promise<Contender> => {
        const members = names.map((member) => {
          const [best] = singles
            .filter((one) => one.name === member || one.entry === member)
            .sort((a, b) => b.valid - a.valid);
          if (!best) throw new Error(`Its member "${member}" could not be trained.`);
          return best;
        });
        const vote = (run: number): { members: Source[]; rule: typeof rule } => ({
          members: members.map(({ runs }) => runs[run].source),
          rule,
        });
        const voted = await repeat(own, async (title, run) => {
          const done = await steps.run(`Counting the vote ${title}`, 'voteModels', {
            data: data.source,
            fold: repeats[run].fold,
            ...vote(run),
          });
          const costs = members.map(({ runs }) => runs[run]);
          // A vote costs what its members did.
          return {
            ...done,
            seconds: costs.reduce((total, { seconds }) => total + seconds, 0),
            megabytes: Math.max(...costs.map(({ megabytes }) => megabytes)),
          };
        });
        const saved = async (run: number, by = rule): Promise<Source> =>
          (await steps.run(`Saving ${own}`, 'saveVote', { ...vote(run), rule: by })).source;
        return {
          ...voted,
          table: rules.length > 1 ? name : undefined,
          parts: members.map((member) => member.name),
          saved,
          members: members.flatMap((member) => member.members),
          rule,
        };
      });
    }),
  );
  return [...singles, ...present(await Promise.all(votes))];
}
