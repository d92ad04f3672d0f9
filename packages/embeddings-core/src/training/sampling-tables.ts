const ALWAYS = 2 ** 32 - 1;

const threshold = (probability: number): number => Math.min(ALWAYS, Math.floor(probability * 2 ** 32));

/** For each word, the chance √(t/f) + t/f that an occurrence is kept, as a 32-bit threshold. */
export function keepThresholds(counts: Float64Array, tokens: number, sample: number): Uint32Array {
  return new Uint32Array(counts.length).map((_, word) => {
    const ratio = (sample * tokens) / counts[word];
    return sample === 0 ? ALWAYS : threshold(Math.sqrt(ratio) + ratio);
  });
}

/** Vose's alias table for drawing words in proportion to count^power: a threshold and an alias a word. */
export function noiseTable(counts: Float64Array, power: number): Uint32Array {
  const weights = counts.map((count) => count ** power);
  const mean = weights.reduce((sum, weight) => sum + weight, 0) / weights.length;
  const table = new Uint32Array(2 * weights.length);
  const light: number[] = [];
  const heavy: number[] = [];
  weights.forEach((weight, word) => {
    (weight < mean ? light : heavy).push(word);
    table[2 * word] = ALWAYS;
    table[2 * word + 1] = word;
  });
  while (light.length > 0 && heavy.length > 0) {
    const word = light.pop()!;
    const alias = heavy.at(-1)!;
    table[2 * word] = threshold(weights[word] / mean);
    table[2 * word + 1] = alias;
    weights[alias] -= mean - weights[word];
    if (weights[alias] < mean) light.push(heavy.pop()!);
  }
  return table;
}
