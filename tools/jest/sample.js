import { readExamples } from '@covtinet/datasets';
import { fileURLToPath } from 'node:url';

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The 240 bundled Bengali sentences. */
export const readSample = () => readExamples(inRepository('apps/experiment-runner/sample/covid-bengali.csv'));
