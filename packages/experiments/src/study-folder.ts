import { writeHeldOut, type HeldOutRow } from '@covtinet/classify';
import { InputError, type AnyExample } from '@covtinet/core';
import { checkModelOutput, checkOutput, writeAtomically } from '@covtinet/core/node';
import { existsSync } from 'node:fs';
import { cp, mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { StudyResults } from './results.js';
import { readAnswers } from './steps/answers.js';
import { modelIn, readJson, type Source } from './steps/step.js';
import type { Contender } from './train-models.js';

/** Says whose folder this is, and which step `model` is a copy of. */
const MARK = 'covtinet-study.json';
type Mark = { name: string; model?: string };

const writeJson = (path: string, content: object): Promise<void> =>
  writeAtomically(path, (temporary) =>
    writeFile(temporary, `${JSON.stringify(content, null, 2)}\n`, { flush: true }),
  );

/** Makes `out` the folder of the study `name`, which it may be already. Gives the folder of its steps. */
export async function claimFolder(out: string, name: string, force?: boolean): Promise<string> {
  const earlier = await readJson<Mark>({ path: out }, MARK).catch(() => undefined);
  await checkOutput(out, { folder: true, force: true, isOurs: async () => earlier !== undefined });
  if (earlier && earlier.name !== name && !force)
    throw new InputError('output-exists', `This holds the study "${earlier.name}".`, {
      file: out,
      remedy: 'Choose another path, or replace its results with `force`.',
    });
  await checkModelOutput(modelIn({ path: out }), { force: true });
  await writeJson(join(out, MARK), { ...earlier, name });
  await mkdir(join(out, 'steps'), { recursive: true });
  return join(out, 'steps');
}

export async function saveResults(out: string, results: StudyResults, winner?: Source): Promise<void> {
  const [{ model }, folder] = [await readJson<Mark>({ path: out }, MARK), modelIn({ path: out })];
  if (!winner) await rm(folder, { recursive: true, force: true });
  else if (model !== winner.hash || !existsSync(folder))
    await writeAtomically(folder, (temporary) => cp(modelIn(winner), temporary, { recursive: true }));
  await writeJson(join(out, MARK), { name: results.name, model: winner?.hash });
  await writeJson(join(out, 'results.json'), results);
}

/** Writes `held-out.csv`: each run's answers to the test texts of its fold, which `tests` has. */
export async function savePredictions(
  out: string,
  models: Contender[],
  tests: AnyExample[][],
): Promise<void> {
  async function* rows(): AsyncGenerator<HeldOutRow[]> {
    for (const { name, runs } of models) {
      for (const { seed, fold, source } of runs) {
        const { test } = await readAnswers(source);
        const run = { model: name, seed, fold: fold + 1 };
        yield tests[fold].map((example, row) => ({ run, example, prediction: test[row] }));
      }
    }
  }
  const file = join(out, 'held-out.csv');
  await (models.length > 0 ? writeHeldOut(file, rows(), { force: true }) : rm(file, { force: true }));
}
