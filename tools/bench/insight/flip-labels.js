import { Random } from '@covtinet/core';

/** The examples with 5% of them given another label at random, and the positions of those. */
export function flipLabels(examples, seed) {
  const random = new Random(seed, 'flips');
  const labels = [...new Set(examples.map(({ label }) => label))];
  const flipped = new Set(random.shuffle([...examples.keys()]).slice(0, Math.round(0.05 * examples.length)));
  const noisy = examples.map(({ text, label }, row) => {
    const others = labels.filter((other) => other !== label);
    return { text, label: flipped.has(row) ? others[random.below(others.length)] : label };
  });
  return { noisy, flipped };
}
