import { expect, test } from '@jest/globals';
import { readRobots } from './robots.js';

const site = 'https://example.com';
const allows = (text, path, agent = 'Bot/1.0') =>
  readRobots(new URL('/robots.txt', site), text, agent).allows(new URL(path, site));

test.each(['Bot (+https://example.org/bot)', 'bot/2 (research)', 'Mozilla/5.0 (compatible; Bot/1.0)'])(
  'the agent %s is Bot',
  (agent) => {
    expect(allows('User-agent: Bot\nDisallow: /', '/a', agent)).toBe(false);
    expect(allows('User-agent: Bot (any version)\nDisallow: /', '/a', agent)).toBe(false);
    expect(allows('User-agent: Botanist\nDisallow: /', '/a', agent)).toBe(true);
  },
);

test('a Sitemap line does not split a group', () =>
  expect(
    allows('User-agent: Bot\r\nSitemap: /map.xml\r\nUser-agent: Other\r\nDisallow: /a # shut', '/a'),
  ).toBe(false));

test.each([
  ['/%7Eme', '/~me', false],
  ['/~me', '/%7eme', false],
  ['/খবর', '/%e0%a6%96বর', false],
  ['/a%2Fb', '/a/b', true],
])('the rule %s and the path %s', (rule, path, allowed) =>
  expect(allows(`User-agent: *\nDisallow: ${rule}`, path)).toBe(allowed),
);
