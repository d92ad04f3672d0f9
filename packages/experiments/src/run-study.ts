import { indexOfLargest, InputError, note, parseCall, type RunControl } from '@covtinet/core';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { compareModels } from './compare-models.js';
import type { Failure, StudyResults } from './results.js';
import { codeVersion, sourceFinder } from './running/hashes.js';
import { localExecutor } from './running/job.js';
import { redisExecutor } from './running/redis.js';
import { StepCache } from './running/step-cache.js';
import { saveWinner, type Winner } from './save-winner.js';
import { selectVectors } from './select-vectors.js';
import type { Session } from './session.js';
import { readFold } from './steps/fold.js';
import { studyErrors } from './study-errors.js';
import { claimFolder, savePredictions, saveResults } from './study-folder.js';
import { isFile, readPlan, type Plan } from './study/plan.js';
import { DATA_KEYS } from './study/schema.js';
import { trainModels } from './train-models.js';

const schema = z.strictObject({
  /** The folder that the study's paths start from. By default, its own. */
  dataDir: z.string().optional(),
  /** The address of a Redis on which workers take the steps. */
  redis: z.string().optional(),
  /** Steps at once on this machine. */
  jobs: z.int().min(1).max(1024).default(1),
  threads: z.int().min(1).max(1024).optional(),
  backend: z.enum(['onnx', 'tfjs']).optional(),
  device: z.enum(['auto', 'cpu', 'cuda', 'webgpu']).optional(),
  /** Take over the folder of another study. */
  force: z.boolean().optional(),
});

export type RunOptions = z.input<typeof schema> & RunControl;

/** The names of what a study makes. */
export interface StudyOutline extends Record<
  'embeddings' | 'fusions' | 'classifiers' | 'ensembles',
  string[]
> {
  name: string;
  /** How often each classifier is trained: seeds × folds. */
  repeats: number;
}

/** Checks a study and lists its work, without reading its data. */
export async function planStudy(file: string): Promise<StudyOutline> {
  const { study, embeddings, subsets, classifiers } = await readPlan(file);
  return {
    name: study.name,
    embeddings: embeddings.map(({ name }) => name),
    fusions: subsets.flatMap((methods) =>
      study.embeddings!.select!.fusions.map((fusion) => `${fusion} of ${methods.join(' + ')}`),
    ),
    classifiers: classifiers.map(({ name }) => name),
    ensembles: study.ensembles.flatMap(({ name, rule }) => rule.map((one) => `${name}, ${one}`)),
    repeats: study.seeds.length * (study.data.folds ?? 1),
  };
}

function filesOf({ study: { data, embeddings, opinion }, classifiers }: Plan): string[] {
  const own = classifiers.map(({ vectors, corpus = [] }) => [
    ...corpus,
    ...(typeof vectors === 'number' ? [] : vectors.filter(isFile)),
  ]);
  const { pairs, analogies } = embeddings?.select ?? {};
  return [
    data.train,
    data.valid,
    data.test,
    embeddings?.corpus,
    pairs,
    analogies,
    opinion?.data,
    opinion?.series,
    opinion?.lexicon,
    ...own,
  ].flatMap((some) => some ?? []);
}

async function opinionOf(
  { plan, steps, sources, attempt }: Session,
  winner?: Winner,
): Promise<StudyResults['opinion']> {
  if (!plan.study.opinion || !winner) return undefined;
  const model = winner.source;
  const { data, role, series, lexicon, ...options } = plan.study.opinion;
  const files = {
    data: await sources(data),
    series: await sources(series),
    lexicon: (await sources(lexicon ? [lexicon] : []))[0],
  };
  return attempt(
    'Opinions',
    async () =>
      (await steps.run('Reading opinions', 'readOpinions', { model, role, options, ...files })).output,
  );
}

async function conduct(session: Session, out: string, failures: Failure[]): Promise<StudyResults> {
  const { plan, steps, sources, attempt } = session;
  const { name, about, metric, seeds, predictions, data: wanted } = plan.study;
  const [train, valid, test] = await Promise.all(
    [wanted.train, wanted.valid, wanted.test].map((patterns) => patterns && sources(patterns)),
  );
  const data = await attempt('data', () =>
    steps.run('Splitting the data', 'splitData', { ...wanted, train, valid, test }),
  );
  if (!data)
    throw new InputError(
      'bad-data',
      failures[0].message.replace(/`(\w+)`/g, (quoted, key) =>
        key in DATA_KEYS ? `\`data.${key}\`` : quoted,
      ),
    );

  const selecting = selectVectors(session, data.source);
  const [{ ranking }, contenders] = await Promise.all([selecting, trainModels(session, data, selecting)]);
  // The test scores play no part in any choice.
  const ranked = contenders.toSorted((a, b) => b.valid - a.valid);
  const tests = await Promise.all(
    data.output.folds.map(async (_, fold) => (await readFold(data.source, fold)).test),
  );
  const results: StudyResults = {
    ...{ formatVersion: 2, name, about, metric, seeds, data: data.output, vectors: ranking },
    ...{ models: await compareModels(ranked, tests, metric), errors: [], failures },
  };
  const [winner] = ranked;
  let saved: Winner | undefined;
  if (winner) {
    const run = indexOfLargest(winner.runs.map(({ output }) => output.valid[metric]));
    const saving = saveWinner(session, data, winner, run);
    [saved, results.errors, results.opinion] = await Promise.all([
      saving,
      studyErrors(session, ranked, tests),
      saving.then((model) => opinionOf(session, model)),
    ]);
    results.saved = saved?.facts;
  }
  failures.sort((a, b) => a.name.localeCompare(b.name, 'en'));
  await saveResults(out, results, saved?.source);
  await savePredictions(out, ranked.slice(0, { none: 0, winner: 1, all: Infinity }[predictions]), tests);
  return results;
}

/**
 * Runs the study of a YAML file, and writes `results.json` and the winner, as `model`, in `out`. Steps that `out`
 * already holds are not done again; `performed` names the others. A step that fails is listed in the results.
 */
export async function runStudy(
  file: string,
  out: string,
  options: RunOptions = {},
): Promise<{ results: StudyResults; performed: string[] }> {
  const { settings, control } = parseCall(schema, options);
  const { dataDir = dirname(file), redis, jobs, force, ...engine } = settings;
  const plan = await readPlan(file);
  const base = resolve(dataDir);
  const sources = sourceFinder(base);
  // A missing file is refused before any training.
  await sources(filesOf(plan));
  const executor = redis === undefined ? localExecutor(jobs, control) : await redisExecutor(redis, control);
  try {
    const steps = new StepCache(await claimFolder(resolve(out), plan.study.name, force), {
      code: await codeVersion(),
      engine,
      executor,
    });
    const failures: Failure[] = [];
    const attempt: Session['attempt'] = (name, work) =>
      work().catch(({ message }: Error) => {
        control.signal?.throwIfAborted();
        if (name !== 'data') note(control, `${name} failed: ${message}`);
        return void failures.push({ name, message });
      });
    return {
      results: await conduct({ plan, steps, base, sources, attempt }, out, failures),
      performed: steps.performed,
    };
  } finally {
    await executor.close();
  }
}
