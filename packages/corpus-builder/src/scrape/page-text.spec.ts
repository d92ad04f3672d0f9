import { expect, test } from '@jest/globals';
import iconv from 'iconv-lite';
import { pageText } from './page-text.js';

const LATE = `<head><!--${' '.repeat(2000)}--><meta charset="iso-8859-2"></head>`;

test.each([
  ['windows-1252', '<p>Café “crème” for €3</p>'],
  ['windows-1252', '<p>blåbær på øya</p>'],
  ['utf-8', '<p>আজ বৃষ্টি</p>'],
  ['shift_jis', '<p>今日はいい天気ですね。映画を見ました</p>'],
  ['windows-1251', '<p>Это очень хороший фильм, и мы не хотели, чтобы он заканчивался</p>'],
  ['iso-8859-2', `${LATE}<p>łódź</p>`],
])('a page in %s with no charset in its header or first kilobyte: %#', async (encoding, html) => {
  const page = { body: iconv.encode(html, encoding), headers: { 'content-type': 'text/html' } };
  expect(await pageText(page)).toBe(html);
});
