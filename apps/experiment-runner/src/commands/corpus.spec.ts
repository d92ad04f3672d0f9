import { expect, test } from '@jest/globals';
import { readAnswers, writeRows } from '@covtinet/datasets';
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { launcher } from '../../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { page, site, sitemap } from '../../../../tools/jest/site.js';
import { topicExamples } from '../../../../tools/jest/topics.js';

const scratch = scratchFolder();
// The site is served from this process, which therefore must not wait for the command.
const start = (line) =>
  promisify(execFile)(process.execPath, [launcher, ...line.split(' '), '--json'], { cwd: scratch() });
const run = async (line) => JSON.parse((await start(line)).stdout);

/** Fills a sheet in, as its annotator would. */
async function fill(file, labelOf) {
  const rows = (await readAnswers(scratch(file))).map(({ id, text, others }, row) => ({
    id,
    text,
    label: labelOf(text, row),
    ...others,
  }));
  await writeRows(scratch(file), [rows], { force: true });
}

test('a site goes through a killed crawl, cleaning and annotation to a trained model', async () => {
  const stories = topicExamples(90);
  const routes = Object.fromEntries(
    [...stories, stories[0]].map(({ text }, index) => [`/${index}`, page(text)]),
  );
  const { url, requests } = await site(routes);
  routes['/map.xml'] = sitemap(Object.keys(routes).map((name) => url(name)));
  const line = `corpus scrape ${url('/map.xml')} --out pages.jsonl --delay 0`;
  const first = start(line);
  routes['/40'] = (response, times) =>
    times === 1 ? first.child.kill('SIGKILL') : response.end(page(stories[40].text));
  await expect(first).rejects.toMatchObject({ signal: 'SIGKILL' });
  expect(await run(`${line} --resume`)).toEqual({ pages: 91, skipped: {} });
  const texts = readFileSync(scratch('pages.jsonl'), 'utf8')
    .trimEnd()
    .split('\n')
    .map((row) => JSON.parse(row).text);
  expect(texts).toEqual([...stories, stories[0]].map(({ text }) => text));
  expect(requests.filter(({ path }) => /^\/\d/.test(path))).toHaveLength(92);

  expect(await run('corpus clean pages.jsonl --out clean.jsonl')).toMatchObject({
    kept: 90,
    dropped: { exactDuplicate: 1 },
  });
  await run('corpus sheets clean.jsonl --out sheets --annotators a,b');
  const truth = (text) => stories.find((story) => `A story ${story.text}` === text).label;
  await fill('sheets/a.xlsx', truth);
  await fill('sheets/b.xlsx', (text, row) => (row < 9 ? 'unsure' : truth(text).toUpperCase()));
  expect(await run('corpus agree sheets/a.xlsx sheets/b.xlsx --out expert.xlsx')).toMatchObject({
    agreement: 0.9,
    items: 90,
    disputed: 9,
  });
  await fill('expert.xlsx', truth);
  expect(
    await run('corpus merge sheets/a.xlsx sheets/b.xlsx --expert expert.xlsx --out corpus.csv'),
  ).toMatchObject({ rows: 90, byExpert: 9 });
  expect((await run('corpus stats corpus.csv')).perLabel.food).toMatchObject({
    texts: 30,
    domains: { '127.0.0.1': 30 },
  });
  expect(await run('corpus split corpus.csv --out parts --balance')).toEqual({
    train: 63,
    valid: 9,
    test: 18,
    dropped: 0,
  });
  expect(
    (await run('train parts/train.jsonl --test parts/test.jsonl --model svm --out model')).test.accuracy,
  ).toBeGreaterThan(0.9);
});

test("two annotators' ratings of word pairs are compared and averaged", async () => {
  writeFileSync(scratch('a.csv'), 'first,second,score\nmask,cloth,1\nvirus,germ,2\ncough,cold,3\n');
  writeFileSync(scratch('b.txt'), 'cold cough 9\nmask cloth 1\nvirus germ 2\n');
  // Deviations (−1, 0, 1) and (−3, −2, 5).
  expect(await run('corpus merge a.csv b.txt --pairs --out pairs.csv')).toEqual({
    items: 3,
    spearman: expect.closeTo(1),
    pearson: expect.closeTo(8 / Math.sqrt(76), 10),
  });
  expect(readFileSync(scratch('pairs.csv'), 'utf8')).toMatch(/virus,germ,2\r?\ncough,cold,6/);
});
