/** One for each hundredth. */
const MAX_QUANTILES = 101;

/** What a model keeps of how typical its held-out texts were. */
export function quantilesOf(typicality: readonly number[]): number[] | undefined {
  const sorted = Float64Array.from(typicality).sort();
  const count = Math.min(MAX_QUANTILES, sorted.length);
  if (count < 2) return undefined;
  return Array.from(
    { length: count },
    (_, step) => sorted[Math.round((step * (sorted.length - 1)) / (count - 1))],
  );
}

/** The share of the held-out texts that were less typical, with those that were just as typical counted as half. */
export function familiarityOf(typicality: number, quantiles: readonly number[]): number {
  const last = quantiles.length - 1;
  const above = quantiles.findIndex((quantile) => quantile >= typicality);
  if (above < 0) return 1;
  if (quantiles[above] === typicality) return (above + quantiles.lastIndexOf(typicality)) / 2 / last;
  if (above === 0) return 0;
  return (above - (quantiles[above] - typicality) / (quantiles[above] - quantiles[above - 1])) / last;
}
