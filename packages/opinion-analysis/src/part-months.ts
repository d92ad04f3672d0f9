/** YYYY-MM → the first and last day that the data has, for the months that it covers only in part. */
export type PartMonths = Record<string, [first: number, last: number]>;

const DAY = 86_400_000;
/** Inside the whole span, so short a gap may be a weekend or a holiday. */
const USUAL_GAP = 3;

/** A month is covered in part if more of its start or end is missing than usually lies between two `days`. */
export function partMonths(days: Iterable<string>): PartMonths {
  const sorted = [...new Set(days)].sort();
  const months = [...Map.groupBy(sorted, (day) => day.slice(0, 7))];
  // Each date then stands for its month.
  if (months.length === sorted.length && (months.length > 1 || sorted[0]?.endsWith('-01'))) return {};
  const gaps = sorted.slice(1).map((day, at) => (Date.parse(day) - Date.parse(sorted[at])) / DAY);
  const step = gaps.sort((a, b) => a - b)[(gaps.length - 1) >> 1] ?? 1;
  const parts: PartMonths = {};
  months.forEach(([month, own], at) => {
    const first = Number(own[0].slice(8));
    const last = Number(own.at(-1)!.slice(8));
    const { daysInMonth } = Temporal.PlainYearMonth.from(month);
    const lacks = (missing: number, isOuter: boolean): boolean =>
      missing >= step && (isOuter || missing > USUAL_GAP);
    if (lacks(first - 1, at === 0) || lacks(daysInMonth - last, at === months.length - 1))
      parts[month] = [first, last];
  });
  return parts;
}
