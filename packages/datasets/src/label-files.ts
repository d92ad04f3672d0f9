// Texts whose label is the name of their file or folder. They are passed on as JSON Lines, so every reader takes them.
import { counted, InputError, note } from '@covtinet/core';
import {
  extensionOf,
  isFolder,
  isTableFile,
  openSource,
  readBlocks,
  sourceOf,
  splitLines,
  type DecodeOptions,
  type Source,
} from '@covtinet/text-files';
import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Readable } from 'node:stream';
import { checkLabelNames, findPairs, stemOf, type Pair } from './label-names.js';
import { chooseSplit, namesSplits, splitOf } from './named-splits.js';
import type { ReadSettings } from './options.js';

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

async function* blocksOf(file: string, control: DecodeOptions): AsyncGenerator<string> {
  const source = await openSource(file);
  yield* readBlocks(source.bytes, file, control);
}

const asLine = (id: string, text: string, label: string): string =>
  `${JSON.stringify({ id, text, label })}\n`;

async function linesOf(file: string, control: DecodeOptions): Promise<string[]> {
  const lines = (await Array.fromAsync(blocksOf(file, control))).flatMap(splitLines);
  return lines.slice(0, lines.findLastIndex((line) => line.trim() !== '') + 1);
}

async function openPair({ texts, labels }: Pair, control: DecodeOptions): Promise<Source> {
  const textLines = await linesOf(texts, control);
  const labelLines = await linesOf(labels, control);
  if (textLines.length !== labelLines.length) {
    const problem = `This has ${counted(labelLines.length, 'line')}, but ${basename(texts)} has ${textLines.length}.`;
    throw new InputError('bad-file', problem, {
      file: labels,
      remedy: 'Give each line of texts its line of labels.',
    });
  }
  note(control, `Pairing each line of ${texts} with its label in ${basename(labels)}.`);
  const rows = textLines.map((text, line) =>
    asLine(`${basename(texts)}:${line + 1}`, text, labelLines[line]),
  );
  return sourceOf(texts, Readable.from([rows.join('')]));
}

/** Each line of each file is a text. Its label is its line of a file of labels, or else the file's name. */
export async function openLabelFiles(
  name: string,
  files: readonly string[],
  settings: ReadSettings,
  labelled: boolean,
): Promise<Source> {
  const pairs = findPairs(files);
  if (pairs.length === 1) return openPair(pairs[0], settings);
  if (pairs.length > 1) {
    const chosen = chooseSplit(
      pairs.map((pair) => pair.name),
      settings.split,
      name,
    );
    return {
      ...(await openPair(
        pairs.find((pair) => pair.name === chosen)!,
        settings,
      )),
      isSplit: true,
    };
  }
  if (labelled) {
    checkLabelNames(files.map(stemOf), name);
    note(settings, "Taking each file's name as the label of its lines.");
  }
  async function* rows(): AsyncGenerator<string> {
    for (const file of files) {
      const label = stemOf(file);
      let line = 0;
      for await (const block of blocksOf(file, settings))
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
async function openLabelFolder(folder: string, settings: ReadSettings, labelled: boolean): Promise<Source> {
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
  const parts = [...folders, ...files].filter((path) => splitOf(basename(path)));
  const partNames = parts.map((path) => basename(path));
  if (namesSplits(partNames) && findPairs(files).length === 0 && (labelled || settings.split !== undefined)) {
    const part = join(folder, chooseSplit(partNames, settings.split, folder));
    return { ...(await openPath(part, settings, labelled)), isSplit: true };
  }
  const texts = files.filter(
    (file) => extensionOf(file) === '.txt' && !/^(readme|licen[cs]e)\b/i.test(basename(file)),
  );
  const skipped = files.length - (folders.length > 0 ? 0 : texts.length);
  if (folders.length === 0 && (texts.length < 2 || !(await arePlainTexts(texts, settings))))
    throw refuse(folder);
  if (skipped > 0) note(settings, `${folder}: left out ${skipped} of its files, which belong to no label.`);
  if (folders.length === 0) return openLabelFiles(folder, texts, settings, labelled);

  const labels = await Promise.all(folders.map(entriesOf));
  if (
    labels.some(
      (inner) =>
        inner.folders.length > 0 ||
        inner.files.some((file) => /^\.([ct]sv|jsonl?|xlsx|parquet)$/.test(extensionOf(file))),
    )
  )
    throw refuse(folder);
  if (labelled) checkLabelNames(folders.map(stemOf), folder);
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

/** Opens a file, or a folder of texts. `labelled` says that its labels will be used. */
export async function openPath(path: string, settings: ReadSettings, labelled = false): Promise<Source> {
  return (await isFolder(path)) ? openLabelFolder(path, settings, labelled) : openSource(path);
}
