import { InputError, type RunControl } from '@covtinet/core';
import { expandPaths } from '@covtinet/text-files';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { linkTo, type Link } from './link.js';

const SAVED_PAGE = /\.(x?html?|xml|rss|atom)(\.gz)?$/i;

async function linksInList(file: string, control: RunControl): Promise<Link[]> {
  const { readCells } = await import('@covtinet/datasets');
  const links: Link[] = [];
  for await (const rows of readCells(file, control)) {
    for (const { cells, line } of rows) {
      const link = cells.map((cell) => linkTo(cell)).find(Boolean);
      if (link) links.push(link);
      // Titles and a header may stand above the first address, and comments anywhere.
      else if ((links.length > 0 && !/^\s*(#|$)/.test(cells.join(''))) || /^\s*www\./i.test(cells[0]))
        throw new InputError('bad-file', 'This row has no web address.', {
          file,
          line,
          remedy: 'Start each with http:// or https://.',
        });
    }
  }
  if (links.length > 0) return links;
  throw new InputError('bad-file', 'This file lists no web address.', {
    file,
    remedy: 'Put one on each line, starting with http:// or https://.',
  });
}

/** Sorts what the user named into web addresses, from the arguments or from lists, and saved files. */
export async function readSeeds(
  sources: readonly string[],
  control: RunControl,
): Promise<{ links: Link[]; saved: string[]; lists: string[] }> {
  const [links, saved, lists] = [[] as Link[][], [] as string[][], [] as string[]];
  for (const source of sources) {
    const link = linkTo(source);
    if (link) links.push([link]);
    for (const path of link ? [] : await expandPaths(source)) {
      if ((await stat(path)).isDirectory()) {
        const names = (await readdir(path, { recursive: true })).filter((name) =>
          /\.x?html?(\.gz)?$/i.test(name),
        );
        if (names.length === 0)
          throw new InputError('bad-file', 'This folder has no saved .html pages.', { file: path });
        saved.push(names.sort().map((name) => join(path, name)));
      } else if (SAVED_PAGE.test(path)) saved.push([path]);
      else {
        lists.push(path);
        links.push(await linksInList(path, control));
      }
    }
  }
  return { links: links.flat(), saved: saved.flat(), lists };
}
