import type { Manifest } from '../stored-model.js';

/** These two presets have since changed what a word is. */
function withFirstWords(stored: Partial<Manifest>): Partial<Manifest> {
  const preset = stored.preprocessing?.normalize;
  if (preset !== 'standard' && preset !== 'tweet') return stored;
  return { ...stored, preprocessing: { ...stored.preprocessing, normalize: `${preset}-v1` } };
}

/**
 * Format 1 had no checksums, and only the classic models were calibrated, in their `settings`. It kept no prior, so
 * for a text of which such a model knows nothing, every label is as likely.
 */
export function fromFormat1(saved: Partial<Manifest>): Partial<Manifest> {
  const stored = withFirstWords(saved);
  const { labels, settings: { calibration, ...settings } = {} } = stored;
  if (!calibration || !Array.isArray(labels)) return stored;
  const prior = labels.map(() => 1 / labels.length);
  return { ...stored, settings, prior, calibration: calibration as Manifest['calibration'] };
}
