// What every kind of model must do. `holdToContract` makes the tests for one.
import { describe, expect, test } from '@jest/globals';
import { fitModel, openModel, prepareTask, requireKind, settingsFor } from '@covtinet/classifiers-core';
import { engineOf, loadModel, trainModel } from '@covtinet/classifiers-core/node';
import { predictionOptions, Random } from '@covtinet/core';
import { topicExamples } from './topics.js';

/**
 * Each text also has a word of another topic, so one word never settles it. The training texts are sorted by label and
 * their labels are uneven, which defeats a model that does not shuffle, or that mixes up its labels' order.
 */
function muddledTopics(count, seed) {
  const random = new Random(seed, 'muddle');
  const plain = topicExamples(3 * count, seed).filter(({ text }) => text.split(' ').length > 6);
  const words = Map.groupBy(
    plain.flatMap(({ text, label }) => text.split(' ').map((word) => ({ word, label }))),
    ({ word }) => word,
  );
  const topical = [...words.values()]
    .filter((uses) => uses.every(({ label }) => label === uses[0].label))
    .map(([use]) => use);
  return plain
    .filter(({ label }) => label !== 'food' || random.next() < 0.6)
    .slice(0, count)
    .map(({ text, label }) => {
      const others = topical.filter((use) => use.label !== label);
      return { text: `${others[random.below(others.length)].word} ${text}`, label };
    });
}

const byLabel = (a, b) => b.label.localeCompare(a.label);
export const LESSON = muddledTopics(280, 1).sort(byLabel);
const EXAM = muddledTopics(90, 2);
const TEXTS = EXAM.map(({ text }) => text);

/** Words that have no topic of their own. */
export const MARKERS = ['zebra', 'yak'];
const FILLERS = ['the', 'a', 'of', 'today', 'very', 'some'];
const marked = (marker, more) =>
  FILLERS.flatMap((first) =>
    FILLERS.slice(0, 3).map((last) => ({ text: `${first} ${marker} ${marker} ${last}`, ...more })),
  );

/** Options that say where and how a job runs, and cannot change its model. Their own tests cover them. */
const INCIDENTAL = ['threads', 'backend', 'device', 'checkpoint', 'resume', 'force', 'memory'];

/** Fits on this thread, and gives a function from texts to probabilities. */
async function fitHere(catalog, examples, options) {
  const kind = requireKind(catalog.kinds, options.model);
  const settings = settingsFor(kind, { ...options, threads: 1 }, catalog.kinds);
  const engine = engineOf(catalog, predictionOptions.parse({ threads: 1, device: 'cpu' }));
  const model = await fitModel(kind, prepareTask({ examples }, settings), settings, { engine });
  const predict = await openModel(model, engine);
  return async (texts) => {
    const { multiLabel: rule, training } = model.manifest;
    const epochs = training.history?.length;
    const { probabilities } = await predict(texts);
    return probabilities.map((row) => ({
      ...Object.fromEntries(model.manifest.labels.map((label, at) => [label, row[at]])),
      rule,
      epochs,
    }));
  };
}

/**
 * `options` name the model, and make it quick. `changes` has another value for every option that it takes, or the
 * `{ from, to }` options that show it at work; `brief` makes those runs shorter still. A kind that differs from a tested
 * one in nothing but some options names them in `only`.
 */
export function holdToContract(catalog, scratch, { options, brief = {}, changes, only, least = 0.9 }) {
  const kind = requireKind(catalog.kinds, options.model);
  const folder = scratch(kind.name.replace(/\W/g, ''));

  describe(kind.name, () => {
    test('learns, and scores a text alike after saving and in any batch', async () => {
      await using trained = await trainModel(catalog, LESSON, { ...options, threads: 1 });
      const predictions = await trained.predict(TEXTS);
      const right = predictions.filter(({ label }, text) => label === EXAM[text].label);
      expect(right.length / EXAM.length).toBeGreaterThan(least);
      await trained.save(folder);

      await using loaded = await loadModel(catalog, folder, { threads: 1 });
      expect(await loaded.predict(TEXTS)).toEqual(predictions);
      const [alone] = await loaded.predict([TEXTS[0]]);
      const [among, empty, foreign] = await loaded.predict([
        TEXTS[0],
        '',
        '東京 大阪',
        'goal rain '.repeat(400),
      ]);
      for (const label of loaded.labels) {
        expect(alone.scores[label]).toBeCloseTo(predictions[0].scores[label], 4);
        expect(among.scores[label]).toBeCloseTo(predictions[0].scores[label], 4);
        const share = LESSON.filter((example) => example.label === label).length / LESSON.length;
        expect([empty.scores[label], foreign.scores[label]]).toEqual([
          expect.closeTo(share, 2),
          expect.closeTo(share, 2),
        ]);
      }
    });

    test('honours weights', async () => {
      const examples = [
        ...LESSON.filter((_, row) => row % 2 === 0),
        ...marked('zebra', { label: 'food', sampleWeight: 3 }),
        ...marked('zebra', { label: 'sport', sampleWeight: 0.1 }),
        ...marked('yak', { label: 'food', sampleWeight: 0.1 }),
        ...marked('yak', { label: 'sport', sampleWeight: 3 }),
      ];
      const [zebra, yak] = await (
        await fitHere(catalog, examples, options)
      )(['the zebra zebra a', 'the yak yak a']);
      expect(zebra.food).toBeGreaterThan(2 * zebra.sport);
      expect(yak.sport).toBeGreaterThan(2 * yak.food);
    });

    test(`${kind.softLabels ? 'learns from' : 'refuses'} soft labels`, async () => {
      const soft = marked('zebra', { label: 'food', softLabels: { food: 0.1, sport: 0.9 } });
      const fitting = fitHere(
        catalog,
        [...LESSON.filter((_, row) => row % 2 === 0), ...soft, ...soft],
        options,
      );
      if (!kind.softLabels) return expect(fitting).rejects.toThrow('cannot learn from `softLabels`');
      const [zebra] = await (await fitting)(['the zebra zebra a']);
      expect(zebra.sport).toBeGreaterThan(2 * zebra.food);
    });

    test('refuses the options of other kinds, and names those kinds', () => {
      for (const other of catalog.kinds) {
        for (const option of Object.keys(other.options.shape).filter((key) => !(key in kind.options.shape)))
          expect(() => settingsFor(kind, { ...options, [option]: 1 }, catalog.kinds)).toThrow(
            new RegExp(`takes no \`${option}\`.*${RegExp.escape(other.name)}`),
          );
      }
    });

    test('uses each option that it takes', async () => {
      // Few and uneven, with wrong labels and enough to split some off.
      const noisy = LESSON.filter(({ label }, row) => row % (label === 'food' ? 9 : 3) === 0).map(
        (example, row) => (row % 7 === 0 ? { ...example, label: 'sport' } : example),
      );
      const outcomes = new Map();
      const outcomeOf = (more) => {
        const all = { ...options, ...brief, ...more };
        const run = async () => (await fitHere(catalog, noisy, all))([...TEXTS.slice(0, 5), 'এবং Goal! কুল']);
        return outcomes.getOrInsertComputed(JSON.stringify(all), run);
      };
      const ignored = [];
      for (const option of only ??
        Object.keys(kind.options.shape).filter((key) => !INCIDENTAL.includes(key))) {
        expect(changes).toHaveProperty(option);
        const change = changes[option];
        const { from = {}, to } = change?.to ? change : { to: { [option]: change } };
        const before = await outcomeOf(from);
        if (JSON.stringify(await outcomeOf({ ...from, ...to })) === JSON.stringify(before))
          ignored.push(option);
      }
      expect(ignored).toEqual([]);
    });
  });
}

/** Other values for the options that every kind takes. */
export const SHARED_CHANGES = {
  multiLabel: true,
  metric: { from: { multiLabel: true, validFraction: 0.45 }, to: { metric: 'accuracy' } },
  classWeights: 'balanced',
  validFraction: 0.45,
  seed: 2,
};
