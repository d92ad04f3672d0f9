import { counted } from '@covtinet/core';
import type { StudyResults } from '@covtinet/experiments';
import { folded, percent, sideBySide, table, text, type Block, type Section } from '../document.js';

/** The other labels' clouds are folded away, and smaller. */
const CLOUDS = 6;
const FOLDED_WORDS = 15;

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
    .filter(([, words]) => words.length > 0)
    .map(([label, words], at): Block => ({
      type: 'cloud',
      title: `Words that mark ${label}`,
      words: at < CLOUDS ? words : words.slice(0, FOLDED_WORDS),
    }));
  const others = clouds.slice(CLOUDS);
  return {
    title: 'Data',
    blocks: [
      table(
        { title: 'Splits', about: 'The number of texts in each part.' },
        ['part', 'training', 'validation', 'test', 'test texts also in training'],
        parts,
      ),
      table(
        {
          title: 'Training texts',
          about: `The training part${folds.length > 1 ? ' of the first fold' : ''}, by label.`,
        },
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
      text('The words that mark each label most, sized by the number of its training texts that hold them.'),
      sideBySide(clouds.slice(0, CLOUDS)),
      ...folded(
        `The words of the other ${counted(others.length, 'label')}`,
        others.length > 0 ? [sideBySide(others)] : [],
      ),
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
  return {
    title: 'Word vectors',
    blocks: [
      lead,
      table(
        {
          title: 'Intrinsic scores',
          about: 'Each set of vectors on the study’s word pairs and analogies, in per cent.',
        },
        columns,
        rows,
      ),
    ],
  };
}
