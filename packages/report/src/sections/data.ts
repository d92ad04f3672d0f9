import type { StudyResults } from '@covtinet/experiments';
import { percent, sideBySide, table, text, type Block, type Section } from '../document.js';

const CLOUDS = 12;

export function corpus({ data: { folds, statistics, markers } }: StudyResults): Section {
  const parts = folds.map(({ train, valid, test, leaks }, fold) => [
    folds.length > 1 ? `fold ${fold + 1}` : 'texts',
    train,
    valid,
    test,
    leaks,
  ]);
  const counts = [['all', statistics.all] as const, ...Object.entries(statistics.perLabel)].map(
    ([label, own]) => [
      ...[label, own.texts, own.sentences, own.words, own.distinctWords],
      ...[own.wordsPerText.least, own.wordsPerText.mean.toFixed(1), own.wordsPerText.most],
    ],
  );
  const clouds = Object.entries(markers)
    .slice(0, CLOUDS)
    .map(([title, words]): Block => ({ type: 'cloud', title, words }));
  return {
    title: 'Data',
    blocks: [
      table('Splits', ['part', 'training', 'validation', 'test', 'test texts also in training'], parts),
      table(
        'Training texts',
        [
          'label',
          'texts',
          'sentences',
          'words',
          'distinct words',
          'fewest words',
          'mean words',
          'most words',
        ],
        counts,
      ),
      text('The words that mark each label most, sized by the number of its texts that hold them.'),
      sideBySide(clouds),
    ],
  };
}

export function intrinsic({ vectors }: StudyResults): Section {
  const scored = vectors.flatMap(({ name, chosen, evaluation }) =>
    evaluation ? [{ name, chosen, ...evaluation }] : [],
  );
  if (scored.length === 0) return { title: 'Word vectors', blocks: [] };
  const columns = [
    ...['vectors', 'chosen', 'words', 'dimensions', 'score'],
    ...scored[0].pairs.flatMap(({ name }) =>
      ['cosine', 'Spearman', 'Pearson', 'unknown'].map((score) => `${name} ${score}`),
    ),
    ...(scored[0].analogies ? ['3CosAdd of known', '3CosMul of known', 'analogies unknown'] : []),
  ];
  const rows = scored.map(({ name, chosen, words, dim, score, pairs, analogies }) => [
    ...[name, chosen ? 'yes' : 'no', words, dim, (100 * score).toFixed(2)],
    ...pairs.flatMap((set) => [set.meanCosine, set.spearman, set.pearson, set.unknownShare].map(percent)),
    ...(analogies
      ? [analogies.total.cosAdd.ofKnown, analogies.total.cosMul.ofKnown, analogies.total.unknownShare].map(
          percent,
        )
      : []),
  ]);
  const lead = text(
    'The best of each method goes on, and so do the best fusions of those. An unknown word counts against the score.',
  );
  return { title: 'Word vectors', blocks: [lead, table('Intrinsic scores', columns, rows)] };
}
