import type { Testing } from '@covtinet/classify';
import { InputError, type Classifier, type RunControl } from '@covtinet/core';
import { checkExportOutput, checkOutput, writeAtomically, writeExport } from '@covtinet/core/node';
import type { StudyResults } from '@covtinet/experiments';
import type { Opinion } from '@covtinet/opinion-analysis';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { text } from './document.js';
import { GENERATOR } from './html.js';
import { modelReport, type ModelFacts } from './model-report.js';
import { render } from './render.js';
import { describeOpinion, overallOpinion, type ModelFolders } from './sections/opinion-source.js';
import { opinionSections } from './sections/opinion.js';
import { studyReport } from './study-report.js';

type Rules = { force?: boolean };

const writePage = (path: string, html: string): Promise<void> =>
  writeAtomically(path, (temporary) => writeFile(temporary, html));

/** Writes `report.html` in a study's folder, and its tables and charts under `report`. */
export async function writeStudyReport(results: StudyResults, folder: string): Promise<void> {
  const model = join(folder, 'model');
  const { html, files } = await render(studyReport(results, existsSync(model) ? model : undefined));
  await writePage(join(folder, 'report.html'), html);
  await writeExport(join(folder, 'report'), files, { force: true });
}

const isPage = (path: string): boolean => /\.html?$/i.test(path);
const holds = (folder: string, path: string): boolean =>
  (resolve(path) + sep).startsWith(resolve(folder) + sep);

/** Throws unless `writeModelReport` may write at `path`. `others` are what else the job writes or needs, such as the model. */
export async function checkModelReport(
  path: string,
  { force, others = [] }: Rules & { others?: readonly string[] } = {},
): Promise<void> {
  const other = others.find((one) => holds(one, path) || holds(path, one));
  if (other !== undefined)
    throw new InputError('bad-option', `The report and ${other} cannot lie one in the other.`, {
      file: path,
      remedy: 'Give `report` a path of its own.',
    });
  const isOurs = async (): Promise<boolean> => (await readFile(path, 'utf8')).includes(GENERATOR);
  await (isPage(path) ? checkOutput(path, { force, isOurs }) : checkExportOutput(path, { force }));
}

/**
 * Writes the report on one model, and gives its page's path. A `path` that ends in `.html` is the page alone, and any
 * other is a folder of the page, its tables and its charts.
 */
export async function writeModelReport(
  model: Classifier,
  testing: Testing,
  path: string,
  { force, signal, ...facts }: ModelFacts & Rules & Pick<RunControl, 'signal'>,
): Promise<string> {
  await checkModelReport(path, { force, others: [facts.source] });
  const { assessModel } = await import('@covtinet/experiments');
  const assessment = await assessModel(model, testing, { signal });
  const { html, files } = await render(modelReport(model, testing.by, assessment, facts));
  await (isPage(path)
    ? writePage(path, html)
    : writeExport(path, { ...files, 'report.html': html }, { force }));
  return isPage(path) ? path : join(path, 'report.html');
}

export const checkOpinionOutput = checkExportOutput;

/** Writes a folder of `report.html`, `opinion.json`, and the tables and charts. `model` and `filter` say where those are. */
export async function writeOpinionReport(
  opinion: Opinion,
  folder: string,
  { force, ...folders }: Rules & ModelFolders = {},
): Promise<void> {
  const { html, files } = await render({
    title: 'Opinion analysis',
    result: overallOpinion(opinion),
    lead: describeOpinion(opinion, folders).map(text),
    sections: opinionSections(opinion),
  });
  await writeExport(folder, { ...files, 'report.html': html, 'opinion.json': opinion }, { force });
}
