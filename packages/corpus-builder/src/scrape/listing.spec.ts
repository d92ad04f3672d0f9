import { expect, test } from '@jest/globals';
import { addressesIn } from './listing.js';

const [A, B] = ['https://example.com/news/a', 'https://example.com/news/b'];

test.each([
  [
    'a prefix',
    `<sm:urlset xmlns:sm="x"><sm:url><image:loc>/i.png</image:loc><sm:loc>${A}</sm:loc></sm:url><sm:url><sm:loc> ${B} </sm:loc></sm:url></sm:urlset>`,
  ],
  ['plain text', `${A}\r\n\r\n${B}\r\n`],
  [
    'xml:base',
    '<feed xml:base="https://example.com/"><entry xml:base="news/"><link href="a"/></entry><entry><link xml:base="news/x" href="b"/></entry></feed>',
  ],
])('a listing with %s', (_, text) => expect(addressesIn(text, 'https://example.org/feed')).toEqual([A, B]));

test('text that only starts with an address is no listing', () =>
  expect(addressesIn(`${A} is where the story is`)).toBeUndefined());
