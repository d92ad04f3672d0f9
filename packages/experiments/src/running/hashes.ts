import { expandPaths } from '@covtinet/datasets';
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readFileSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Source } from '../steps/step.js';

/** Of JSON, whatever the order of its keys, and wherever its sources lie. */
export function hashOf(value: unknown): string {
  const settled = (_: string, item: unknown): unknown => {
    if (!(item instanceof Object) || Array.isArray(item)) return item;
    return 'hash' in item && 'path' in item
      ? item.hash
      : Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)));
  };
  return createHash('sha256').update(JSON.stringify(value, settled)).digest('hex').slice(0, 24);
}

/** Of a file, or of the `wanted` files in a folder. Names count, since they can be labels or say the format. */
async function hashContent(path: string, wanted = /./): Promise<string> {
  const hash = createHash('sha256');
  const names = (await stat(path)).isDirectory()
    ? (await readdir(path, { recursive: true })).filter((name) => wanted.test(name))
    : [''];
  for (const name of names.sort()) {
    const facts = await stat(join(path, name));
    if (!facts.isFile()) continue;
    hash.update(JSON.stringify([name.replaceAll('\\', '/') || basename(path), facts.size]));
    for await (const chunk of createReadStream(join(path, name))) hash.update(chunk);
  }
  return hash.digest('hex');
}

/** Makes a function from a study's paths and globs to their files. It reads each file once. */
export function sourceFinder(folder: string): (patterns: readonly string[]) => Promise<Source[]> {
  const hashes = new Map<string, string>();
  return async (patterns) => {
    const sources: Source[] = [];
    if (patterns.length === 0) return sources;
    for (const found of await expandPaths(patterns.map((pattern) => resolve(folder, pattern)))) {
      const path = resolve(found);
      if (!hashes.has(path)) hashes.set(path, await hashContent(path));
      sources.push({ path, hash: hashes.get(path)! });
    }
    return sources;
  };
}

/** Of the built code of this package and of the others of ours that it uses. */
export async function codeVersion(): Promise<string> {
  const roots = new Map([['@covtinet/experiments', fileURLToPath(new URL('../..', import.meta.url))]]);
  const hashes: Record<string, unknown> = {};
  for (const [name, root] of roots) {
    const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
    hashes[name] = [dependencies, await hashContent(join(root, 'dist'), /\.(js|wasm)$/)];
    for (const other of Object.keys(dependencies ?? {}).filter((one) => one.startsWith('@covtinet/'))) {
      const folders = createRequire(join(root, 'package.json')).resolve.paths(other) ?? [];
      const manifest = folders.map((folder) => join(folder, other, 'package.json')).find(existsSync);
      if (manifest && !roots.has(other)) roots.set(other, dirname(manifest));
    }
  }
  return hashOf(hashes);
}
