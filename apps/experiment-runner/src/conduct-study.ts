import type { RunOptions, StudyOutline } from '@covtinet/experiments';
import { join } from 'node:path';
import { control, percent, plain, print, printJson, table } from './terminal.js';

export function describeOutline({
  name,
  repeats,
  embeddings,
  fusions,
  classifiers,
  ensembles,
}: StudyOutline): string {
  const lists = Object.entries({ 'embedding models': embeddings, fusions, classifiers, ensembles })
    .filter(([, names]) => names.length > 0)
    .map(([kind, names]) => [`${names.length} ${kind}`, ...names.map((one) => `  ${plain(one)}`)].join('\n'));
  return [
    plain(name),
    ...lists,
    ...(repeats > 1 ? [`Each classifier is trained ${repeats} times.`] : []),
  ].join('\n\n');
}

/** Runs a study, writes its report and prints its outcome. If a step failed, the process's status is 1. */
export async function conductStudy(
  file: string,
  out: string,
  { json, ...options }: RunOptions & { json?: boolean },
): Promise<void> {
  const [{ runStudy }, { describeOutcome, describeWinner, pValueText, writeStudyReport }] = await Promise.all(
    [import('@covtinet/experiments'), import('@covtinet/report')],
  );
  const { results, performed } = await runStudy(file, out, { ...options, ...control() });
  await writeStudyReport(results, out);
  const { models, saved, failures, metric } = results;
  if (failures.length > 0) process.exitCode = 1;
  const report = join(out, 'report.html');
  if (json)
    return printJson({
      winner: models[0]?.name ?? null,
      test: models[0]?.test,
      saved,
      performed,
      failures,
      report,
    });
  const other = metric === 'macroF1' ? 'accuracy' : 'macroF1';
  const head = ['model', `validation ${metric}`, `test ${metric}`, '95% interval', 'p', `test ${other}`];
  const rows = models.map(({ name, valid, test, interval, pValue }, rank) => [
    name,
    percent(valid),
    percent(test[metric]),
    interval.map(percent).join(' to '),
    rank === 0 ? '' : pValueText(pValue),
    percent(test[other]),
  ]);
  await print(`\n${table([head, ...rows])}\n\n${plain(describeWinner(results))}`);
  for (const { name, message } of failures) await print(plain(`${name} failed: ${message.split('\n')[0]}`));
  for (const sentence of describeOutcome(results)) await print(plain(sentence));
  if (saved) await print(`The winner, ${plain(models[0].name)}, is in ${join(out, 'model')}`);
  await print(`The report is ${report}`);
}
