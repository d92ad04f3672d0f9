/** How often each value occurs, in the order first seen. */
export function tally<Value>(values: Iterable<Value>): Map<Value, number> {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** The most frequent value. Of equally frequent ones it is the greatest, so that order does not matter. */
export function commonest<Value extends string | number>(values: Iterable<Value>): Value | undefined {
  let [best, most]: [Value | undefined, number] = [undefined, 0];
  for (const [value, count] of tally(values)) {
    if (count > most || (count === most && value > best!)) [best, most] = [value, count];
  }
  return best;
}

const LONGEST_REMEMBERED = 100;

/** `compute`, with its results kept for up to `most` words, since most words come again. Long ones are not kept. */
export function rememberWords<Value>(
  compute: (word: string) => Value,
  most: number,
): (word: string) => Value {
  const known = new Map<string, Value>();
  return (word) => {
    let value = known.get(word);
    if (value !== undefined) return value;
    if (word.length > LONGEST_REMEMBERED) return compute(word);
    if (known.size === most) known.clear();
    // A copy, because a slice would keep its whole text alive.
    const copy = ` ${word}`.slice(1);
    known.set(copy, (value = compute(copy)));
    return value;
  };
}
