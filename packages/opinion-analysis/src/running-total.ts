export type Point = [day: string, value: number];

const NAMES_TOTAL = /\b(cum|cumul\w*|accumulated|running|so far|to date)\b/;
/** "New" is also the start of some places' names. */
const NAMES_AMOUNTS =
  /\b(daily|weekly|monthly|per (day|week|month))\b|\bnew\b(?! (york|jersey|mexico|hampshire|zealand|delhi|south))/;

/** A running total falls only by a correction, and daily amounts fall about half the time. */
const RARE_FALLS = 0.05;
const COMMON_FALLS = 0.25;
/** Monthly or weekly amounts may well rise every time. Daily ones are too noisy to do so for four weeks. */
const FEWEST_RISES = 28;
const DAY = 86_400_000;

/** Whether a column is a running total, or undefined where that and amounts for each row both fit. */
export function isRunningTotal(name: string, points: Point[]): boolean | undefined {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ').toLowerCase();
  if (NAMES_TOTAL.test(words)) return true;
  if (NAMES_AMOUNTS.test(words)) return false;
  const steps = points.slice(1).map(([day, value], at) => ({
    days: (Date.parse(day) - Date.parse(points[at][0])) / DAY,
    change: value - points[at][1],
  }));
  const falls = steps.filter(({ change }) => change < 0).length;
  const rises = steps.filter(({ change }) => change > 0).length;
  if (falls + rises === 0 || falls > COMMON_FALLS * (falls + rises)) return false;
  const isDaily = steps.filter(({ days }) => days === 1).length > steps.length / 2;
  return isDaily && rises >= FEWEST_RISES && falls <= RARE_FALLS * (falls + rises) ? true : undefined;
}
