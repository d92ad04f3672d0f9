import { expect, jest, test } from '@jest/globals';
import * as fc from 'fast-check';
import { extractArticle } from './article.js';

const STORY = 'The ward reopened on Monday, after a month.';

test.each([
  [
    'open tags and entities',
    `<p>${STORY}<br>R&D &amp;lt; 3 < 4 &copy; "so"`,
    `${STORY}\nR&D &lt; 3 < 4 © "so"`,
  ],
  [
    'odd tags and styles',
    `<body><p style="display">${STORY} <o:p>More</o:p> <a"b c=>words`,
    `${STORY} More words`,
  ],
  ['a hidden block', `<p>${STORY}</p><p style="color: red; display: none">Unseen</p>`, STORY],
  ['a body for old browsers', `<noscript><body>No scripts</body></noscript><p>${STORY}</p>`, STORY],
])('a page with %s', (_, html, text) => expect(extractArticle(html).text).toBe(text));

test('the title and date may come from JSON-LD that holds markup', () => {
  const facts = {
    '@context': 'https://schema.org',
    '@type': 'NewsArticle',
    headline: 'A < B',
    datePublished: '2020-06-03',
  };
  const html = `<script type="application/ld+json">${JSON.stringify(facts)}</script><p>${STORY}</p>`;
  expect(extractArticle(html)).toEqual({ title: 'A < B', date: '2020-06-03', text: STORY });
});

test('any tag soup is read without a complaint from the XML parser', async () => {
  const log = jest.spyOn(console, 'log');
  const pieces = `< > </ /> " ' = & <!-- --> <![CDATA[ <p> </p> <div <br> </br> <body> </body> <head> <title> <svg> <script> </script> <table> <td> <param> text`;
  await fc.assert(
    fc.property(
      fc.array(fc.constantFrom(' ', ' class=', ...pieces.split(' ')), { size: 'medium' }),
      (soup) => {
        expect(extractArticle(soup.join('')).text).toEqual(expect.any(String));
      },
    ),
  );
  expect(log).not.toHaveBeenCalled();
});
