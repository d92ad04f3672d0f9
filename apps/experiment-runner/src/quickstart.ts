// What `npm start` runs: the main job, on the bundled sample.
import { load, trainFiles } from '@covtinet/classify';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describeTraining, percent } from './describe-scores.js';
import { exitCodeOf } from './failure.js';
import { control, display, print } from './terminal.js';

const SAMPLE = fileURLToPath(new URL('../sample/covid-bengali.csv', import.meta.url));
const OUT = join('out', 'quickstart-model');

/** Model-written, and not in the sample. */
const NEW_TEXTS = [
  'দেশে করোনা সংক্রমণ আবার বাড়ছে, সবাইকে মাস্ক পরার পরামর্শ',
  'টিকার দ্বিতীয় ডোজ নিতে কেন্দ্রে ভিড় করেছেন বয়স্করা',
  'শেষ ওভারে ছক্কা মেরে দলকে জেতালেন অধিনায়ক',
  'টানা বৃষ্টিতে নদীর পানি বেড়ে কৃষকের ধান ডুবে গেছে',
];

try {
  await print(
    'Training CovTiNet on a small model-written, model-labelled Bengali sample, with a fifth set aside for testing.',
  );
  const summary = await trainFiles(SAMPLE, OUT, { testFraction: 0.2, force: true, ...control() });
  await print(`\n${describeTraining(summary, OUT)}\n\nPredictions for new texts:`);
  const model = await load(OUT);
  for (const [index, { label, scores }] of (await model.predict(NEW_TEXTS)).entries()) {
    await print(`  ${label} ${percent(scores[label]).padStart(6)}  ${NEW_TEXTS[index]}`);
  }
  await print(`
The sample only shows the steps; its score says little about real text. For your own labelled file:

  npx covtinet train your-data.csv --out my-model --test-fraction 0.2
  npx covtinet predict my-model new-texts.csv --out predictions.csv`);
} catch (error) {
  process.exitCode = await exitCodeOf(error);
} finally {
  display.clear();
}
