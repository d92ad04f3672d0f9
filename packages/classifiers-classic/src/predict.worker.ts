import { servePredictions, type Served } from '@covtinet/core/node';
import { readWords } from '@covtinet/task/presets';
import { calibrated } from './calibration.js';
import { openFeatures } from './features/features.js';
import { KINDS } from './kinds.js';
import { describedBy } from './stored-classic.js';

servePredictions<Served<unknown>>(async ({ model: { manifest, parts } }) => {
  const { kind, preprocessing, settings } = describedBy(manifest);
  const featuresOf = await openFeatures(parts, preprocessing);
  const multiLabel = Boolean(manifest.multiLabel);
  const score = KINDS[kind].learner.open(parts.learner ?? {}, {
    width: featuresOf([]).width,
    classes: manifest.labels.length,
    multiLabel,
  });
  return async (texts) => {
    const { words, remarks } = readWords(texts, preprocessing);
    const rows = featuresOf(words);
    const scores = texts.flatMap((_, row) => calibrated(score(rows, row), settings.calibration, multiLabel));
    return { probabilities: Float64Array.from(scores), remarks };
  };
});
