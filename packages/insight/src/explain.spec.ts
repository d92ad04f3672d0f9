import { train } from '@covtinet/classify';
import { predictionOf, probabilities } from '@covtinet/core';
import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { topicExamples } from '../../../tools/jest/topics.js';
import { explain, piecesOf, strongestWords } from './index.js';

const LABELS = ['bad', 'good'];

/** A model whose logits `logitsOf` gives from a text's words. It counts the texts that it is asked about. */
function modelOf(logitsOf, multiLabel = undefined) {
  const model = {
    labels: LABELS,
    multiLabel,
    asked: 0,
    async predict(texts) {
      model.asked += texts.length;
      return texts.map((text) => {
        const logits = logitsOf(text.toLowerCase().split(/[\s,।.]+/));
        return predictionOf(probabilities(logits, Boolean(multiLabel)), model);
      });
    },
  };
  return model;
}

const sum = (words, weights) => words.reduce((total, word) => total + (weights[word] ?? 0), 0);
const additive = (weights) => modelOf((words) => [0, sum(words, weights)]);
const weightsOf = ({ words }) => words.map(({ word, weight }) => [word, Number(weight.toFixed(6)) + 0]);

describe('explain', () => {
  test("recovers an additive model's own weights, and sums a word's repeats", async () => {
    const model = additive({ great: 2, ভালো: 3, dull: -1 });
    const [found] = await explain(model, ['Great,ভালো। dull but great']);
    expect(found.label).toBe('good');
    expect(found.probability).toBeCloseTo(1 / (1 + Math.exp(-6)));
    expect(weightsOf(found)).toEqual([
      ['Great', 4],
      ['ভালো', 3],
      ['but', 0],
      ['dull', -1],
    ]);
    expect(found.words[0].spans).toEqual([
      [0, 5],
      [21, 26],
    ]);
  });

  test('tells words apart where the probability is all but 1', async () => {
    const [found] = await explain(additive({ a: 20, b: 7, c: 3 }), ['c b a']);
    expect(weightsOf(found)).toEqual([
      ['a', 20],
      ['b', 7],
      ['c', 3],
    ]);
  });

  test('explains the label that is asked for, and refuses an unknown one', async () => {
    const model = additive({ great: 2, dull: -1 });
    const [found] = await explain(model, ['great dull'], { label: 'BAD' });
    expect([found.label, weightsOf(found)]).toEqual([
      'bad',
      [
        ['dull', 1],
        ['great', -2],
      ],
    ]);
    await expect(explain(model, ['x'], { label: 'fine' })).rejects.toThrow('no label "fine"');
  });

  test('the second word of a phrase ranks below a word with an effect of its own', async () => {
    const model = modelOf((words) => [
      0,
      3 * (words.includes('top') && words.includes('notch')) + sum(words, { fun: 2 }),
    ]);
    const [{ words }] = await explain(model, ['top notch fun']);
    expect(words.map(({ word }) => word)).toEqual(['top', 'fun', 'notch']);
  });

  test('finds the few words that matter among a thousand, within its tries', async () => {
    const filler = Array.from({ length: 1000 }, (_, place) => `w${place}`);
    const text = filler.with(17, 'great').with(500, 'dull').with(999, 'fine').join(' ');
    const model = additive({ great: 3, fine: 1, dull: -2 });
    const [found] = await explain(model, [text]);
    expect(weightsOf(found).filter(([, weight]) => weight !== 0)).toEqual([
      ['great', 3],
      ['fine', 1],
      ['dull', -2],
    ]);
    expect(model.asked).toBeLessThan(140);
  });

  test('gives each label that applies its own words', async () => {
    const rule = { thresholds: [0.6, 0.6], atLeastOne: false };
    const model = modelOf((words) => [sum(words, { dull: 1 }), sum(words, { great: 2 })], rule);
    const [both, neither] = await explain(model, ['dull great', '']);
    expect([both.label, both.labels, weightsOf(both)[0]]).toEqual(['good', LABELS, ['great', 2]]);
    expect(both.others.map((other) => [other.label, weightsOf(other)[0]])).toEqual([['bad', ['dull', 1]]]);
    expect(neither).toMatchObject({ labels: [], words: [], others: [] });
  });

  test('links, emoji, masked words and unspaced scripts are words as a reader sees them', async () => {
    const [{ words }] = await explain(additive({}), [
      "COVID-19 isn't f*ck 1,200 #tag https://a.example/b?c 👍🏽:) র‍্যাব। 我喜欢音乐",
    ]);
    expect(words.map(({ word }) => word).join(' ')).toBe(
      "COVID-19 isn't f*ck 1,200 #tag https://a.example/b?c 👍🏽 :) র‍্যাব 我 喜欢 音乐",
    );
  });

  test('the pieces of any text make up that text', () =>
    fc.assert(
      fc.asyncProperty(
        fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: 'grapheme' }), fc.string()),
        async (text) => {
          const [found] = await explain(additive({}), [text]);
          expect(
            piecesOf(text, found)
              .map(([piece]) => piece)
              .join(''),
          ).toBe(text);
        },
      ),
    ));
});

describe('strongestWords', () => {
  test("lists a trained model's topic words, and none that few texts or a handle has", async () => {
    const examples = topicExamples(240).map(({ text, label }, row) => ({
      text: `${text} @${label}fan ${row === 0 ? 'rahim' : ''}`,
      label,
    }));
    await using model = await train(examples, { model: 'naive-bayes', threads: 1 });
    const [found] = await strongestWords(model, { label: 'food', top: 8 });
    expect(found.words.map(({ word }) => word).sort()).toEqual(
      'curry dinner kitchen lentil mango recipe rice spice'.split(' '),
    );
    expect(model.digest.keywords.join()).not.toMatch(/fan|rahim/);
  });

  test('a model that kept no words needs texts', async () => {
    const model = additive({ great: 2, fine: 1, dull: -1 });
    await expect(strongestWords(model)).rejects.toThrow('keeps no words');
    const texts = ['fine great a', 'great fine b', 'dull a', 'dull b'];
    expect((await strongestWords(model, { texts })).map(weightsOf)).toEqual([
      [['dull', 1]],
      [
        ['great', 2],
        ['fine', 1],
      ],
    ]);
  });
});
