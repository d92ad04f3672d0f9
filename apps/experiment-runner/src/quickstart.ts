// What `npm start` runs: a small study, on the bundled sample.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { conductStudy } from './conduct-study.js';
import { exitCodeOf } from './failure.js';
import { display, print } from './terminal.js';

const STUDY = fileURLToPath(new URL('../../../studies/quickstart.yaml', import.meta.url));

try {
  await print(`Running studies/quickstart.yaml on a small model-written, model-labelled Bengali sample.
It only shows the steps; its scores say little about real text. For your own labelled file:

  npx covtinet train your-data.csv --out my-model --test-fraction 0.2
  npx covtinet predict my-model new-texts.csv --out predictions.csv
`);
  await conductStudy(STUDY, join('out', 'quickstart'), {});
} catch (error) {
  process.exitCode = await exitCodeOf(error);
} finally {
  display.clear();
}
