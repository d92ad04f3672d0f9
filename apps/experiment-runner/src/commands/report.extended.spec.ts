// Needs Chromium, at CHROMIUM or else /usr/bin/chromium.
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { covtinet } from '../../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { noisyExamples, writeStudy } from '../../../../tools/jest/study.js';

const path = scratchFolder();
const SCRIPT = '<script>document.title=1</script><img src=x.png>';
const LABELS = { sport: SCRIPT, food: 'খাদ্য', weather: '=1+1' };
let browser;

beforeAll(async () => {
  const examples = noisyExamples(150).map(({ text, label }) => ({
    text: `${text} ${SCRIPT} স্বাস্থ্য`,
    label: LABELS[label],
  }));
  writeFileSync(
    path('dated.csv'),
    `date,text\n${examples.map(({ text }, at) => `2020-0${1 + (at % 4)}-15,${text}\n`).join('')}`,
  );
  writeFileSync(path('cases.csv'), `date,${SCRIPT}\n2020-01-01,1\n2020-02-01,9\n2020-03-01,5\n`);
  writeFileSync(path('aspects.json'), JSON.stringify({ [SCRIPT]: ['goal'] }));
  const yaml = `name: "${SCRIPT}"\ndata: { train: data.csv }\nclassifiers:\n  - model: svm\n  - { name: "${SCRIPT}", model: cnn, dim: 8, epochs: 3, grid: { filters: [4, 8] } }\n`;
  const opinion = [
    'opinion',
    path('study/model'),
    path('dated.csv'),
    '--series',
    path('cases.csv'),
    '--aspects',
    path('aspects.json'),
  ];
  for (const args of [
    ['run', writeStudy(path, yaml, examples), '--out', path('study')],
    [...opinion, '--out', path('opinion')],
  ])
    expect(covtinet(args)).toMatchObject({ status: 0 });
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
    args: ['--disable-quic'],
  });
});
afterAll(() => browser?.close());

test.each([
  ['study', 1280],
  ['study', 375],
  ['opinion', 1280],
  ['opinion', 375],
])('the %s report at %i pixels fits, fetches nothing, and shows markup as text', async (name, width) => {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  const [url, events] = [pathToFileURL(path(name, 'report.html')).href, []];
  page.on('request', (request) => request.url().startsWith('data:') || events.push(request.url()));
  page.on('console', (message) => events.push(message.text()));
  await page.goto(url);
  const facts = await page.evaluate(`(async () => {
    for (const folded of document.querySelectorAll('details')) folded.open = true;
    await document.fonts.ready;
    const measure = (text) => Object.assign(document.createElement('canvas').getContext('2d'), { font: '40px "Noto Sans Bengali"' }).measureText(text).width;
    return {
      injected: document.querySelectorAll('script, img').length,
      overflow: document.documentElement.scrollWidth - innerWidth,
      text: document.body.innerText,
      chartText: [...document.querySelectorAll('svg text')].map((text) => text.textContent).join(),
      fonts: [...document.fonts].map(({ status }) => status),
      // Shaped rightly, a conjunct is narrower than its letters side by side.
      joins: measure('ক্ষ') < 0.8 * measure('কষ'),
    };
  })()`);
  expect(events).toEqual([url]);
  expect(facts).toMatchObject({ injected: 0, overflow: 0, fonts: ['loaded'], joins: true });
  expect(facts.text).toContain(SCRIPT);
  expect(facts.text).toContain('খাদ্য');
  expect(facts.chartText).toContain('<script>');
});

test.each(['light', 'dark'])(
  'in the %s theme, every chart’s words are in the page’s ink, and large enough on a phone',
  async (colorScheme) => {
    const page = await browser.newPage({ viewport: { width: 375, height: 800 }, colorScheme });
    await page.goto(pathToFileURL(path('study/report.html')).href);
    const { paper, fills, smallest } = await page.evaluate(`(() => {
    for (const folded of document.querySelectorAll('details')) folded.open = true;
    const words = [...document.querySelectorAll('svg text')];
    const sizeOf = (text) => parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b);
    return {
      paper: getComputedStyle(document.body).backgroundColor,
      fills: [...new Set(words.map((text) => getComputedStyle(text).fill))],
      smallest: Math.min(...words.map(sizeOf)),
    };
  })()`);
    const isLight = (colour) => Number(/\d+/.exec(colour)[0]) > 127;
    expect(isLight(paper)).toBe(colorScheme === 'light');
    expect(new Set(fills.map(isLight))).toEqual(new Set([colorScheme === 'dark']));
    expect(smallest).toBeGreaterThan(9.5);
  },
);

test('a label that looks like a formula stays text in the CSV tables', () => {
  const table = readFileSync(path('study/report/tables/scores-by-label.csv'), 'utf8');
  expect(table).toContain(`,"'\u2060=1+1",`);
});
