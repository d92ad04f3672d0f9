import type { Classifier, Testing } from '@covtinet/classify';
import type { ModelFacts } from '@covtinet/report';
import { Option } from 'commander';
import { control, display } from './terminal.js';

export const reportOption = (): Option =>
  new Option(
    '--report [path]',
    'write a report: a page that ends in .html, or a folder that also has its tables and charts',
  ).preset('report.html');

/** Refuses a bad `--report` before the long work, and gives the function that writes it afterwards. */
export async function reportWriter(
  path: string,
  others: string[],
  force?: boolean,
): Promise<(model: Classifier, testing: Testing, facts: ModelFacts) => Promise<void>> {
  const { checkModelReport, writeModelReport } = await import('@covtinet/report');
  await checkModelReport(path, { force, others });
  return async (model, testing, facts) => {
    const page = await writeModelReport(model, testing, path, { ...facts, force, signal: control().signal });
    display.line(`The report is ${page}`);
  };
}
