import { expect, test } from '@jest/globals';
import { writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { aspectFinder, COVID_ASPECTS } from './aspects.js';
import { analyzeOpinion, readLexicon } from './index.js';
import { partMonths } from './part-months.js';

const path = scratchFolder();
const file = (name, content) => (writeFileSync(path(name), content), path(name));
/** A model that gives its first label to texts that match. */
const rule = (pattern, labels) => ({
  labels,
  predict: async (texts) => texts.map((text) => ({ label: labels[pattern.test(text) ? 0 : 1] })),
});

const tweets = file(
  'tweets.csv',
  `date,text,label
03/04/2020,I love my #FirstDose news,good
03/25/2020,lockdown is awful news,bad
04/01/2020,vaccines and lockdowns are awful,good
04/02/2020,,bad
,no date to love,neutral
`,
);

test('sentiment is counted by aspect and month, and scored where there are labels', async () => {
  const { cells, scores, groups } = await analyzeOpinion(tweets, { model: rule(/love/, ['good', 'bad']) });
  expect(cells.map(({ month, aspect, counts }) => `${month} ${aspect} ${counts}`).sort()).toEqual([
    ...['2020-03 Lockdown 0,1', '2020-03 Vaccination 1,0', '2020-03 null 1,1'],
    ...['2020-04 Lockdown 0,1', '2020-04 Vaccination 0,1', '2020-04 null 0,1', 'null null 1,0'],
  ]);
  expect(Object.fromEntries(scores.map(({ aspect, scores: own }) => [aspect, own.accuracy]))).toEqual({
    null: 2 / 3,
    Vaccination: 0.5,
    Lockdown: 0.5,
  });
  expect(groups[0].polarity.negative).toMatchObject({
    texts: 2,
    topWords: expect.arrayContaining([['awful', 2]]),
  });
});

test('a filter keeps some texts, which are set against all', async () => {
  const filter = rule(/news/, ['INFORMATIVE', 'OTHER']);
  const { groups, cells } = await analyzeOpinion(tweets, { filter });
  expect(groups.map(({ name, texts }) => [name, texts])).toEqual([
    ['all', 4],
    ['INFORMATIVE', 2],
  ]);
  expect(cells.filter(({ aspect }) => aspect === null)).toEqual([
    { aspect: null, month: '2020-03', texts: 2, counts: [1, 0, 1] },
  ]);
  await expect(analyzeOpinion(tweets, { filter, filterLabel: 'news' })).rejects.toThrow('INFORMATIVE, OTHER');
});

test.each([
  'Date,Country,Cases so far,Tests\n2020-03-01,US,10,5\n2020-03-31,US,1010,1\n2020-04-01,US,1500,7\n2020-04-30,US,2010,2\n',
  'DATE;Country;Cases so far;Tests\n30.04.2020;US;2 010;2\n01.04.2020;US;1 500;7\n;;;\n31.03.2020;US;1 010;1\n01.03.2020;US;10;5\n',
  'Our table\n\nday,Cases so far,Tests\n1 Mar 2020,10,5\n31 Mar 2020,"1,010",1\n1 Apr 2020,"1,500",7\n2 Apr 2020,NA,\n30 Apr 2020,"2,010",2\n',
])('a running total becomes monthly amounts, and daily counts are added up: %#', async (content) => {
  expect((await analyzeOpinion(tweets, { series: file('series.csv', content) })).series).toMatchObject([
    { name: 'Cases so far', cumulative: true, monthly: { '2020-03': 1000, '2020-04': 1000 } },
    { name: 'Tests', cumulative: false, monthly: { '2020-03': 6, '2020-04': 9 } },
  ]);
});

test.each([
  ['date,place,cases\n2020-03-01,a,1\n2020-03-01,b,2\n', 'two rows for 2020-03-01'],
  ['date,cases\n01/03/2020,1\n01/04/2020,2\n', '`seriesDateOrder`'],
  ['date,cases\n2020-03-01,1\n2020-03-02,2\n2020-03-03,many\n', ':4: "many"'],
])('the series %j is refused', async (content, message) => {
  await expect(analyzeOpinion(tweets, { series: file('series.csv', content) })).rejects.toThrow(message);
});

const rising = (name, days) =>
  file('rising.csv', `date,${name}\n${days.map((day, row) => `${day},${10 * (row + 1)}\n`).join('')}`);
const MONTHS = ['2020-01-01', '2020-02-01', '2020-03-01'];
const daysFrom = (count, step) =>
  Array.from({ length: count }, (_, row) =>
    new Date(Date.UTC(2020, 0, 1 + step * row)).toJSON().slice(0, 10),
  );

test.each([
  ['cases', MONTHS],
  ['total cases', MONTHS],
  ['New York', MONTHS],
  ['cases', daysFrom(40, 31)],
  ['cases', daysFrom(10, 1)],
])('rising numbers under "%s" are not guessed to be a running total: %#', (name, days) =>
  expect(analyzeOpinion(tweets, { series: rising(name, days) })).rejects.toThrow('fit both'),
);

test.each([
  ['cases', MONTHS, 'daily', [10, 20, 30]],
  ['new_cases', MONTHS, 'auto', [10, 20, 30]],
  ['cases', MONTHS, 'cumulative', [null, 10, 10]],
  ['cumulativeCases', MONTHS, 'auto', [null, 10, 10]],
  ['cases', daysFrom(60, 1), 'auto', [300, 290]],
])(
  'the option, the name or weeks of daily rises settle "%s": %#',
  async (name, days, seriesKind, amounts) => {
    const { series } = await analyzeOpinion(tweets, { series: rising(name, days), seriesKind });
    expect(Object.values(series[0].monthly)).toEqual(amounts);
  },
);

test('a column of tags does not stop the count, and an unknown option does', async () => {
  const tagged = file('tagged.jsonl', '{"text": "I love it", "tags": ["a", "b"]}');
  const { cells, scores } = await analyzeOpinion(tagged, { model: rule(/love/, ['good', 'bad']) });
  expect([cells[0].counts, scores]).toEqual([[1, 0], []]);
  await expect(analyzeOpinion(tagged, { serie: 'cases.csv' })).rejects.toThrow('"serie"');
});

test('aspects are found in words, phrases and hashtags, and not inside other words', () => {
  const find = aspectFinder({ ...COVID_ASPECTS, টিকা: ['টিকা*'] });
  expect(
    ['#IndiaFightsCorona #stayhome', 'Social  Distancing!', 'a lawn, jabber', 'টিকার খবর'].map(find),
  ).toEqual([['Covid-19', 'Lockdown'], ['Safety'], [], ['টিকা']]);
});

test('a possessive has its word’s aspect', () => {
  const find = aspectFinder({ ...COVID_ASPECTS, টিকা: ['টিকা', 'মাস্ক'], Shops: ["Macy's"] });
  expect(
    ["The virus's toll", 'THE LAW’S END', 'টিকার দাম', 'মাস্কের দাম', 'at Macy’s', 'টিকাটুলি'].map(find),
  ).toEqual([['Covid-19'], ['Policy'], ['টিকা'], ['টিকা'], ['Shops'], []]);
});

test.each([
  ['days that stop early', daysFrom(41, 1), { '2020-02': [1, 10] }],
  ['days that start late', daysFrom(60, 1).slice(21), { '2020-01': [22, 31] }],
  ['whole weeks', daysFrom(13, 7), {}],
  ['weeks that stop early', daysFrom(7, 7), { '2020-02': [5, 12] }],
  ['a row a month', ['2020-01-31', '2020-02-29'], {}],
  ['one day', ['2020-01-15'], { '2020-01': [15, 15] }],
])('the months that are covered in part by %s', (_, days, months) =>
  expect(partMonths(days)).toEqual(months),
);

test('a lexicon’s senses are averaged, an adverb scales the next word, and a negation turns it', async () => {
  const polarity = await readLexicon(
    file(
      'lexicon.xml',
      '<s><word form="nice" pos="JJ" polarity="0.2"/><word form="nice" pos="JJ" polarity="0.6"/><word form="very" pos="RB" intensity="1.5"/></s>',
    ),
  );
  expect(['Nice.', 'very nice', 'not a nice day', 'nicely', 'nice!', 'other'].map(polarity)).toEqual(
    [0.4, 0.6, -0.2, 0.4, 0.5, 0].map((value) => expect.closeTo(value)),
  );
  await expect(readLexicon(tweets)).rejects.toThrow('no words');
});
