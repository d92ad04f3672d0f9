// Texts whose label is the name of their file or folder. They are passed on as JSON Lines, so every reader takes them.
import { InputError, note, type RunControl } from '@covtinet/core';
import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { openSource, sourceOf, type Source } from './bytes.js';
import { extensionOf } from './formats/index.js';
import { readBlocks, splitLines } from './lines.js';
import type { ReadSettings } from './options.js';
import { isTableFile } from './table.js';

/** A headerless table in a .txt file: nearly every line has a separator, and its first or last field repeats. */
function looksDelimited({ head }: Source): boolean {
  const lines = head
    .toString('latin1')
    .replaceAll('\0', '')
    .split(/\r?\n/)
    .slice(0, -1)
    .filter(Boolean)
    .slice(0, 200);
  return ['\t', ',', ';'].some((separator) => {
    const rows = lines.map((line) => line.split(separator)).filter(({ length }) => length > 1);
    return (
      rows.length > 0.9 * lines.length &&
      [0, -1].some((end) => new Set(rows.map((cells) => cells.at(end))).size <= rows.length / 2)
    );
  });
}

async function isPlainText(file: string, settings: ReadSettings): Promise<boolean> {
  if (!(await stat(file)).isFile()) return false;
  const source = await openSource(file);
  await source.close();
  return extensionOf(file) === '.txt' && !isTableFile(source, settings) && !looksDelimited(source);
}

export async function arePlainTexts(files: readonly string[], settings: ReadSettings): Promise<boolean> {
  for (const file of files) if (!(await isPlainText(file, settings))) return false;
  return true;
}

async function* blocksOf(file: string, control: RunControl): AsyncGenerator<string> {
  const source = await openSource(file);
  yield* readBlocks(source.bytes, file, control);
}

const asLine = (id: string, text: string, label: string): string =>
  `${JSON.stringify({ id, text, label })}\n`;

/** Each line of each file is a text, and the file's name is its label. */
export function openLabelFiles(name: string, files: readonly string[], control: RunControl): Promise<Source> {
  async function* rows(): AsyncGenerator<string> {
    for (const file of files) {
      const label = basename(file).replace(/\.txt(\.gz)?$/i, '');
      let line = 0;
      for await (const block of blocksOf(file, control))
        yield splitLines(block)
          .map((text) => (++line && text.trim() ? asLine(`${basename(file)}:${line}`, text, label) : ''))
          .join('');
    }
  }
  return sourceOf(name, rows());
}

async function entriesOf(folder: string): Promise<Record<'files' | 'folders', string[]>> {
  const entries = { files: [] as string[], folders: [] as string[] };
  for (const name of (await readdir(folder)).sort()) {
    if (/^(\.|__MACOSX$|Thumbs\.db$|desktop\.ini$)/.test(name)) continue;
    entries[(await stat(join(folder, name))).isDirectory() ? 'folders' : 'files'].push(join(folder, name));
  }
  return entries;
}

/** A folder with a text file for each label, or with a folder for each label in which a file is one text. */
async function openLabelFolder(folder: string, settings: ReadSettings): Promise<Source> {
  const refuse = (file: string): InputError =>
    new InputError(
      'bad-file',
      'This is a folder, but not one with a .txt file or a folder of texts for each label.',
      {
        file,
        remedy: 'Name the files in it, or give a pattern such as "folder/*.csv".',
      },
    );
  const { files, folders } = await entriesOf(folder);
  const texts = files.filter(
    (file) => extensionOf(file) === '.txt' && !/^(readme|licen[cs]e)\b/i.test(basename(file)),
  );
  const skipped = files.length - (folders.length > 0 ? 0 : texts.length);
  if (folders.length === 0 && (texts.length < 2 || !(await arePlainTexts(texts, settings))))
    throw refuse(folder);
  if (skipped > 0) note(settings, `${folder}: left out ${skipped} of its files, which belong to no label.`);
  if (folders.length === 0) return openLabelFiles(folder, texts, settings);

  const labels = await Promise.all(folders.map(entriesOf));
  if (
    labels.some(
      (inner) =>
        inner.folders.length > 0 ||
        inner.files.some((file) => /^\.([ct]sv|jsonl?|xlsx)$/.test(extensionOf(file))),
    )
  )
    throw refuse(folder);
  async function* rows(): AsyncGenerator<string> {
    for (const [index, label] of folders.map((path) => basename(path)).entries()) {
      for (const file of labels[index].files) {
        let text = '';
        for await (const block of blocksOf(file, settings)) text += block;
        yield asLine(`${label}/${basename(file)}`, text.replace(/\r?\n$/, ''), label);
      }
    }
  }
  return sourceOf(folder, rows());
}

/** Opens a file, or a folder of labelled texts. */
export async function openPath(path: string, settings: ReadSettings): Promise<Source> {
  const isFolder = await stat(path).then(
    (found) => found.isDirectory(),
    () => false,
  );
  return isFolder ? openLabelFolder(path, settings) : openSource(path);
}
