import { expect, test } from '@jest/globals';
import { launchChromium } from '../../../tools/jest/shipping.js';
import { serve } from './index.js';

const MARKUP = '<img src=x onerror="document.title=1"><b>করোনা</b>';
const LABEL = '<i>a</i>';

test('the page shows a typed text and the labels as text, under its own policy', async () => {
  const top = [
    { label: LABEL, score: 0.75 },
    { label: 'b', score: 0.25 },
  ];
  const model = {
    kind: 'toy',
    labels: [LABEL, 'b'],
    predict: async () => [{ label: LABEL, scores: {}, top }],
  };
  await using server = await serve(model, { port: 0, maxBody: '1kB' });
  await using browser = await launchChromium();
  const page = await browser.newPage();
  const complaints = [];
  page.on(
    'console',
    (message) => /Content.Security/i.test(message.text()) && complaints.push(message.text()),
  );
  await page.goto(server.url);
  await page.fill('textarea', MARKUP);
  await page.click('button');
  await page.waitForSelector('meter');
  expect(await page.locator('blockquote, h2, td').allTextContents()).toEqual([
    MARKUP,
    LABEL,
    LABEL,
    '',
    '75.0%',
    'b',
    '',
    '25.0%',
  ]);
  expect([await page.locator('img, b, i').count(), complaints]).toEqual([0, []]);

  await page.fill('textarea', 'x'.repeat(2000));
  await page.click('button');
  expect(await page.textContent('#remark:not(:empty)')).toContain('over 1000 bytes');
  expect(await page.locator('td').count()).toBe(0);
});
