import { METRIC_NAMES } from '@covtinet/classifiers-core';
import { checkExportOutput, writeAtomically, writeExport, type ExportFiles } from '@covtinet/core/node';
import { writeRows } from '@covtinet/datasets';
import type { StudyResults } from '@covtinet/experiments';
import type { Opinion } from '@covtinet/opinion-analysis';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { toSvg } from './charts.js';
import { describeOutcome } from './describe-outcome.js';
import { flatten, percent, text, type Block, type Report, type Table } from './document.js';
import { toHtml } from './html.js';
import { corpus, intrinsic } from './sections/data.js';
import { ablations, confusions, errors, leaderboard, learningCurves } from './sections/models.js';
import { opinionSections } from './sections/opinion.js';
import { toLatex, toMarkdown } from './table-formats.js';

/** Gives each name once, numbering those that repeat. */
function namer(separator: string): (name: string) => string {
  const taken = new Set<string>();
  return (name) => {
    let own = name;
    for (let count = 2; taken.has(own); count++) own = `${name}${separator}${count}`;
    taken.add(own);
    return own;
  };
}

function writeCsv({ columns, rows }: Table, path: string): Promise<void> {
  const names = columns.map(namer(' '));
  // A negative number must not be taken for a formula, and marked as text.
  const cellOf = (cell: string | number): string | number =>
    /^-\d+\.\d+$/.test(String(cell)) ? Number(cell) : cell;
  return writeRows(
    path,
    [rows.map((row) => Object.fromEntries(row.map((cell, column) => [names[column], cellOf(cell)])))],
    { columns: names },
  );
}

/** The page, and its tables and charts as files. */
async function render(report: Report): Promise<{ html: string; files: ExportFiles }> {
  const [files, svgs, unique] = [{} as ExportFiles, new Map<Block, string>(), namer('-')];
  for (const block of flatten(report.sections.flatMap(({ blocks }) => blocks))) {
    if (block.type !== 'table' && block.type !== 'chart') continue;
    const slug = block.title
      .toLowerCase()
      .match(/[\p{L}\p{M}\d]+/gu)
      ?.join('-')
      .replace(/^(.{60}).+/u, '$1');
    const name = unique(`${block.type}s/${slug ?? block.type}`);
    if (block.type === 'chart') svgs.set(block, (files[`${name}.svg`] = await toSvg(block.spec)));
    else
      Object.assign(files, {
        [`${name}.csv`]: (path: string) => writeCsv(block, path),
        [`${name}.md`]: toMarkdown(block),
        [`${name}.tex`]: toLatex(block),
      });
  }
  return { html: toHtml(report, svgs), files };
}

function verdictOf({ models: [winner, ...others], metric, saved }: StudyResults): string {
  if (!winner) return 'No model could be trained.';
  const close = others.filter(({ pValue }) => pValue >= 0.05).length;
  return [
    `${winner.name} has the best validation ${METRIC_NAMES[metric]}${saved ? '' : ', and is the saved model'}.`,
    `Its test accuracy is ${percent(winner.test.accuracy)}% (${winner.interval.map(percent).join(' to ')}).`,
    ...(close > 0
      ? [`The test texts cannot tell it from ${close} of the ${others.length} other models (p ≥ 0.05).`]
      : []),
  ].join(' ');
}

/** Writes `report.html` in a study's folder, and its tables and charts under `report`. */
export async function writeStudyReport(results: StudyResults, folder: string): Promise<void> {
  const failures = results.failures.map(({ name, message }) => text(`${name}: ${message.split('\n')[0]}`));
  const { html, files } = await render({
    title: results.name,
    lead: [results.about, verdictOf(results), ...describeOutcome(results)],
    sections: [
      { title: 'Failed steps', blocks: failures },
      ...[leaderboard, ablations, learningCurves, confusions, errors, intrinsic, corpus].map((section) =>
        section(results),
      ),
      ...(results.opinion ? opinionSections(results.opinion) : []),
    ],
  });
  await writeAtomically(join(folder, 'report.html'), (temporary) => writeFile(temporary, html));
  await writeExport(join(folder, 'report'), files, { force: true });
}

export const checkOpinionOutput = checkExportOutput;

/** Writes a folder of `report.html`, `opinion.json`, and the tables and charts. */
export async function writeOpinionReport(
  opinion: Opinion,
  folder: string,
  rules?: { force?: boolean },
): Promise<void> {
  const lead = [
    `${opinion.groups[0].texts.toLocaleString('en')} texts. A text may be about several aspects, or none.`,
  ];
  const { html, files } = await render({
    title: 'Opinion analysis',
    lead,
    sections: opinionSections(opinion),
  });
  await writeExport(folder, { ...files, 'report.html': html, 'opinion.json': opinion }, rules);
}
