import type { AnalogyReport, PairScores, Ranked } from '@covtinet/intrinsic-eval';
import { percent, plain, table } from './terminal.js';

const decimal = (value: number | null): string => value?.toFixed(4) ?? '-';

function pairTable(sets: PairScores[]): string {
  return table([
    ['pairs', 'count', 'unknown', 'mean cosine', 'Spearman', 'Pearson', 'score'],
    ...sets.map((set) => [
      set.name,
      set.pairs,
      percent(set.unknownShare),
      ...[set.meanCosine, set.spearman, set.pearson, set.score].map(decimal),
    ]),
  ]);
}

function analogyTable({ categories, total }: AnalogyReport): string {
  return table([
    ['analogies', 'count', 'unknown', '3CosAdd of known', 'of all', '3CosMul of known', 'of all'],
    ...[...categories, total].map(({ name, questions, unknownShare, cosAdd, cosMul }) => [
      name,
      questions,
      ...[unknownShare, cosAdd.ofKnown, cosAdd.ofAll, cosMul.ofKnown, cosMul.ofAll].map(percent),
    ]),
  ]);
}

/** Each set of vectors' scores, then, if there are several, their order. */
export function describeRanking(ranking: Ranked[]): string {
  const parts = ranking.flatMap(({ name, words, dim, pairs, analogies }) => [
    `${plain(name)}: ${words} words, ${dim} dimensions`,
    ...(pairs.length > 0 ? [pairTable(pairs)] : []),
    ...(analogies ? [analogyTable(analogies)] : []),
  ]);
  const order = ranking.map(({ name, score }, index) => [`${index + 1}. ${name}`, decimal(score)]);
  if (ranking.length > 1) parts.push(table([['ranking', 'score'], ...order]));
  return parts.join('\n\n');
}
