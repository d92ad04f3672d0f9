import { METRIC_NAMES, type Metric } from '@covtinet/classifiers-core';
import { percent, range } from './document.js';

/** Where several labels may apply, a text is right only if all of them are. */
export const metricName = (metric: Metric, multiLabel = false): string =>
  multiLabel && metric === 'accuracy' ? 'exact-match accuracy' : METRIC_NAMES[metric];

/** Resamples of a perfect score are all perfect, and such an interval says nothing. */
export const withInterval = (score: number, interval: [number, number]): string =>
  `${percent(score)}%${interval[0] < interval[1] ? ` (95% interval ${range(interval)})` : ''}`;

export const pValueText = (pValue: number): string => (pValue < 0.001 ? '<0.001' : pValue.toFixed(3));
