import { InputError } from '@covtinet/core';
import { checkOutput, explainFileError } from '@covtinet/core/node';
import { appendFileSync, createReadStream, existsSync } from 'node:fs';
import { mkdir, truncate, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Article } from './article.js';

export interface ScrapedPage extends Article {
  /** The address that was asked for, or the path of a saved page. */
  source: string;
  /** Where that led. */
  url: string;
  domain: string;
}

const OPENING = '{"source":';

/** The addresses of the whole lines of a crawl, and the bytes that those take. */
async function readCrawl(file: string): Promise<{ known: Set<string>; pages: number; bytes: number }> {
  const [known, totals] = [new Set<string>(), { pages: 0, bytes: 0 }];
  let rest = '';
  const check = (line: string): void => {
    if (!OPENING.startsWith(line.slice(0, OPENING.length))) throw new SyntaxError();
  };
  for await (const chunk of createReadStream(file, 'utf8')) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop()!;
    for (const line of lines) {
      check(line);
      const { source, url } = JSON.parse(line) as ScrapedPage;
      known.add(source).add(url);
      totals.pages++;
      totals.bytes += Buffer.byteLength(line) + 1;
    }
    check(rest);
  }
  return { known, ...totals };
}

/** A JSON Lines file that grows by whole pages, and is its own record of what is done. */
export async function openCrawlFile(
  file: string,
  { resume, force, inputs }: { resume: boolean; force: boolean; inputs: string[] },
): Promise<{ known: Set<string>; pages: number; add(page: ScrapedPage): void }> {
  if (!file.toLowerCase().endsWith('.jsonl'))
    throw new InputError('bad-option', 'A crawl is written as JSON Lines.', {
      file,
      remedy: 'End the path with .jsonl.',
    });
  await checkOutput(file, { force: force || resume, inputs, isOurs: () => readCrawl(file).then(Boolean) });
  const earlier = resume && existsSync(file) ? await readCrawl(file) : undefined;
  await mkdir(dirname(file), { recursive: true });
  // A killed run may have left half a line.
  await (earlier ? truncate(file, earlier.bytes) : writeFile(file, ''));
  return {
    known: earlier?.known ?? new Set(),
    pages: earlier?.pages ?? 0,
    add({ source, url, domain, title, date, text }) {
      try {
        appendFileSync(file, `${JSON.stringify({ source, url, domain, title, date, text })}\n`);
      } catch (error) {
        throw explainFileError(error, file);
      }
    },
  };
}
