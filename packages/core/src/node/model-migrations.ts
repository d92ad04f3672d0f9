import type { Manifest } from '../stored-model.js';

/**
 * Format 1 had no checksums, and only the classic models were calibrated, in their `settings`. It kept no prior, so
 * for a text of which such a model knows nothing, every label is as likely.
 */
export function fromFormat1(stored: Partial<Manifest>): Partial<Manifest> {
  const { labels, settings: { calibration, ...settings } = {} } = stored;
  if (!calibration || !Array.isArray(labels)) return stored;
  const prior = labels.map(() => 1 / labels.length);
  return { ...stored, settings, prior, calibration: calibration as Manifest['calibration'] };
}
