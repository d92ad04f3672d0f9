import { describe, expect, test } from '@jest/globals';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { page, site, sitemap } from '../../../../tools/jest/site.js';
import { scrape } from '../index.js';
import { isPrivateAddress } from './request.js';

const path = scratchFolder();
const linesOf = (file) =>
  readFileSync(file, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const redirect = (location) => (response) => response.writeHead(302, { location }).end();
let runs = 0;

async function crawl(sources, options = {}) {
  const out = path(`crawl-${runs++}.jsonl`);
  const { skipped } = await scrape(sources, out, { delay: 0, retries: 1, ...options });
  return {
    skipped,
    pages: linesOf(out),
    texts: linesOf(out)
      .map(({ text }) => text)
      .sort(),
  };
}

test('lists, sitemaps and feeds lead to pages, and each is saved once', async () => {
  const routes = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`/${name}`, page(`Text ${name}`)]));
  const { url } = await site(routes);
  Object.assign(routes, {
    '/index.xml': `<sitemapindex><sitemap><loc>${url('/map.xml.gz')}</loc></sitemap><sitemap><loc>${url('/index.xml')}</loc></sitemap></sitemapindex>`,
    '/map.xml.gz': gzipSync(sitemap([url('/a'), url('/a#comments'), url('/old-a'), 'mailto:nobody'])),
    '/old-a': redirect('/a'),
    '/rss': `<rss><channel><link>${url()}</link><item><link><![CDATA[${url('/b')}]]></link></item></channel></rss>`,
    '/atom': '<feed><entry><link rel="edit" href="/edit"/><link href="/c"/></entry></feed>',
  });
  writeFileSync(path('list.csv'), `name,address\r\nfeed,${url('/atom')}\r\n\r\npage,${url('/d')}\r\n`);
  const { pages, texts, skipped } = await crawl([url('/index.xml'), url('/rss'), path('list.csv')]);
  expect([texts, skipped]).toEqual([
    ['Text a', 'Text b', 'Text c', 'Text d'],
    { 'another address of a saved page': 1 },
  ]);
  expect(pages[0]).toMatchObject({
    title: 'A story',
    date: '2020-06-03',
    domain: '127.0.0.1',
    url: url('/a'),
  });
});

test('saved pages are read in their own encoding, with selectors if given', async () => {
  mkdirSync(path('saved'));
  writeFileSync(
    path('saved', 'one.html'),
    '<meta charset="windows-1252"><h1>Head</h1><p>Caf\xe9 <b class="ad">buy</b></p><p>two<br>lines</p><time datetime="2021-01-02">Today</time>',
    'latin1',
  );
  const { pages } = await crawl(path('saved'), {
    selectors: { '*': { text: 'p', title: 'h1', remove: '.ad' } },
  });
  expect(pages).toMatchObject([{ text: 'Café\ntwo\nlines', title: 'Head', date: '2021-01-02' }]);
  await expect(crawl(path('saved'), { selectors: { '*': { text: 'p[' } } })).rejects.toThrow(/not valid CSS/);
});

describe('politeness', () => {
  test("robots.txt's longest rule for our agent decides, also after a redirect, and its delay is kept", async () => {
    const robots =
      'User-agent: *\nDisallow: /\n\nUser-agent: covtinet\nDisallow: /news\nAllow: /news/open\nDisallow: /*.pdf$\nCrawl-delay: 0.2';
    const { url, requests } = await site({
      '/robots.txt': robots,
      '/news/open': page('Open'),
      '/moved': redirect('/news/shut'),
      '/b': page('B'),
    });
    const { texts, skipped } = await crawl(
      ['/news/open', '/news/shut', '/moved', '/a.pdf', '/b'].map((name) => url(name)),
    );
    expect([texts, skipped]).toEqual([['B', 'Open'], { 'disallowed by robots.txt': 3 }]);
    expect(requests.map(({ path }) => path)).toEqual(['/robots.txt', '/news/open', '/moved', '/b']);
    requests
      .slice(1)
      .forEach(({ time }, index) => expect(time - requests[index].time).toBeGreaterThanOrEqual(195));
  });

  test('a 5xx on robots.txt closes the site', async () => {
    const { url, requests } = await site({
      '/robots.txt': (response) => response.writeHead(503).end(),
      '/a': page('A'),
    });
    expect((await crawl([url('/a'), url('/b')])).skipped).toEqual({ 'robots.txt unreachable (HTTP 503)': 2 });
    expect(requests.map(({ path }) => path)).toEqual(['/robots.txt', '/robots.txt']);
  });

  test('Retry-After is waited for, and a host that asks for a day is left alone', async () => {
    const busy = (wait) => (response) => response.writeHead(429, { 'retry-after': wait }).end();
    const { url, requests } = await site({
      '/a': (response, times) => (times === 1 ? busy('1')(response) : response.end(page('A'))),
      '/always': busy('0'),
      '/tomorrow': busy(new Date(Date.now() + 86_400_000).toUTCString()),
    });
    const { texts, skipped } = await crawl(['/a', '/always', '/tomorrow', '/later'].map((name) => url(name)));
    expect([texts, skipped]).toEqual([['A'], { 'HTTP 429': 1, 'the host asks for too long a wait': 2 }]);
    expect(requests.map(({ path }) => path)).toEqual([
      '/robots.txt',
      '/a',
      '/a',
      '/always',
      '/always',
      '/tomorrow',
    ]);
    expect(requests[2].time - requests[1].time).toBeGreaterThanOrEqual(995);
  });
});

const BOMB = Buffer.concat(Array(200).fill(gzipSync(Buffer.alloc(2 ** 23))));

function endless(response) {
  const more = () => response.write(Buffer.alloc(2 ** 20, 'a'), (error) => error || more());
  more();
}

test.each([
  ['a redirect loop', redirect('/bad'), 'too many redirects', 30],
  ['a redirect to a file', redirect('file:///page.html'), 'bad redirect', 30],
  ['no answer', () => undefined, 'timed out', 1],
  ['a stalled body', (response) => response.write('<p>Half'), 'timed out', 1],
  [
    'a stalled body of no stated length',
    ({ socket }) => socket.write('HTTP/1.0 200 OK\r\n\r\n<p>Half'),
    'timed out',
    1,
  ],
  [
    'a cut body',
    (response) =>
      response.writeHead(200, { 'content-length': 999 }).write('<p>Half', () => response.destroy()),
    'network error ECONNRESET',
    30,
  ],
  ['an endless body', endless, 'too large', 30],
  [
    'a compression bomb',
    (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(BOMB),
    'too large',
    30,
  ],
  ['a bomb for a sitemap', BOMB, 'too large or damaged', 30],
  ['deep nesting', `${'<div>'.repeat(5000)}text`, 'too many or too deeply nested elements', 30],
  [
    'a picture',
    (response) => response.writeHead(200, { 'content-type': 'image/png' }).end('...'),
    'not a web page',
    30,
  ],
])('%s is skipped, and the crawl goes on', async (_, route, reason, timeout) => {
  const { url } = await site({ '/bad': route, '/good': page('Good') });
  expect(await crawl([url('/bad'), url('/good')], { timeout, retries: 0 })).toMatchObject({
    texts: ['Good'],
    skipped: { [reason]: 1 },
  });
});

describe('private addresses', () => {
  test('a public page leads to none, by link, name, redirect or robots.txt', async () => {
    // Both sites are this test's. The one on 127.0.0.2 plays the public internet.
    const inner = await site({ '/secret': page('Secret') });
    const secret = inner.url('/secret');
    const others = ['localhost', '2130706433', '0x7f.1'].map((name) => secret.replace('127.0.0.1', name));
    const outer = await site(
      { '/map': sitemap([secret, ...others]), '/jump': redirect(secret) },
      '127.0.0.2',
    );
    const third = await site({ '/robots.txt': redirect(secret), '/a': page('A') }, '127.0.0.2');
    const { texts, skipped } = await crawl([outer.url('/map'), outer.url('/jump'), third.url('/a')], {
      isPrivate: (address) => address !== '127.0.0.2',
    });
    expect([texts, skipped, inner.requests]).toEqual([[], { 'private address': 4 }, []]);
  });

  test('the ranges that count as private', () => {
    const inside = [
      '127.0.0.1',
      '0.0.0.0',
      '10.1.2.3',
      '172.16.0.1',
      '192.168.1.1',
      '169.254.1.1',
      '100.64.0.1',
      '::1',
      '::',
      'fe80::1',
      'fd00::1',
      '::ffff:10.0.0.1',
      '::a00:1',
      '64:ff9b::a00:1',
    ];
    expect([...inside, '11.1.2.3', '2600::1'].filter(isPrivateAddress)).toEqual(inside);
  });
});

test('a crawl resumes past half a line, and replaces nothing unasked', async () => {
  const { url, requests } = await site({ '/a': page('এক'), '/b': page('দুই'), '/old-a': redirect('/a') });
  const run = (names, options = {}) =>
    scrape(
      names.map((name) => url(name)),
      path('resumed.jsonl'),
      { delay: 0, ...options },
    );
  await run(['/old-a']);
  appendFileSync(path('resumed.jsonl'), Buffer.from('{"source":"দ').subarray(0, -1));
  await expect(run(['/b'])).rejects.toThrow(/already exists/);
  requests.length = 0;
  expect((await run(['/old-a', '/a', '/b'], { resume: true })).pages).toBe(2);
  expect([linesOf(path('resumed.jsonl')).map(({ text }) => text), requests.length]).toEqual([
    ['এক', 'দুই'],
    2,
  ]);
  writeFileSync(path('resumed.jsonl'), '{"text":"mine"}');
  await expect(run(['/b'], { resume: true, force: true })).rejects.toThrow(/not just an earlier output/);
});
