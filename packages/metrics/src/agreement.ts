import { InputError, tally } from '@covtinet/core';

export interface Agreement {
  /** Agreement beyond chance. It is null, being undefined, when everyone gives every item the same label. */
  kappa: number | null;
  /** The share of pairs of annotators, over all items, that agree. */
  agreement: number;
  items: number;
}

function sharesOf(labels: readonly string[]): Map<string, number> {
  return new Map([...tally(labels)].map(([label, count]) => [label, count / labels.length]));
}

/** Cohen's kappa for two annotators, and Fleiss' for more. Each list has one annotator's labels of the same items. */
export function scoreAgreement(annotators: readonly (readonly string[])[]): Agreement {
  const items = annotators[0]?.length ?? 0;
  if (annotators.length < 2 || items === 0 || annotators.some(({ length }) => length !== items))
    throw new InputError(
      'bad-data',
      'Agreement needs two annotators or more, with labels for the same items.',
    );
  const pairs = annotators.flatMap((first, index) =>
    annotators.slice(index + 1).map((second) => [first, second]),
  );
  const agreeing = pairs.reduce(
    (total, [first, second]) => total + first.filter((label, item) => label === second[item]).length,
    0,
  );
  const agreement = agreeing / (pairs.length * items);
  // By chance, two annotators each keep their own habits; for Fleiss, all share the pooled ones.
  const pooled = sharesOf(annotators.flat());
  const [mine, theirs] = annotators.length === 2 ? annotators.map(sharesOf) : [pooled, pooled];
  const chance = [...mine].reduce((total, [label, share]) => total + share * (theirs.get(label) ?? 0), 0);
  return { kappa: pooled.size === 1 ? null : (agreement - chance) / (1 - chance), agreement, items };
}
