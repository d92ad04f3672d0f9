import { isUtf8 } from 'node:buffer';
import { InputError, note, type RunControl } from '@covtinet/core';
import { explainFileError } from '@covtinet/core/node';
import { openSource, type ByteSource } from './byte-source.js';
import { FileReader } from './file-reader.js';
import { openBinary } from './read-binary.js';
import { isFastText, openFastText } from './read-fasttext.js';
import { countNumbers, openText } from './read-text.js';
import type { VectorFile } from './vector-file.js';

const UTF8_BOM = '\xef\xbb\xbf';
const HEADER = /^\s*(-?\d+)[ \t]+(-?\d+)[ \t]*(\r\n?|\n|$)/;
/** Floats soon show a byte that text never has. */
const NOT_TEXT = /[^\t-\r -\xff]/;

/** What people hand over by mistake, by its first bytes. */
const OTHER_FILES: [start: RegExp, what: string, remedy: string][] = [
  [/^$/, 'empty', 'Download or write it again.'],
  [/^(\xff\xfe|\xfe\xff)/, 'UTF-16 text', 'Save it as UTF-8.'],
  [/^PK[^\t-~]{2}/, 'a ZIP archive', 'Unpack it and give the vector file inside.'],
  [
    /^\x80[^\t-\xff]/,
    'a Python pickle',
    "Export it with gensim's save_word2vec_format or save_facebook_model.",
  ],
  [/^version https:\S+git-lfs/, 'a Git LFS pointer', 'Fetch the real one with "git lfs pull".'],
];

/** Opens a vector file of any format, told apart by content, for as long as `use` runs. */
export async function withVectorFile<Result>(
  path: string,
  control: RunControl,
  use: (file: VectorFile) => Promise<Result>,
): Promise<Result> {
  let source: ByteSource | undefined;
  try {
    source = await openSource(path);
    const reader = new FileReader(path, source, control);
    await reader.more();
    const result = await use(await openFormat(reader));
    if (reader.brokenWords > 0) {
      note(
        control,
        `${path}: words that are not valid UTF-8: ${reader.brokenWords}. Their stray bytes read as \\xNN.`,
      );
    }
    return result;
  } catch (error) {
    throw explainFileError(error, path);
  } finally {
    await source?.close();
  }
}

async function openFormat(reader: FileReader): Promise<VectorFile> {
  if (isFastText(reader)) return openFastText(reader);
  const peek = (): string => reader.bytes.toString('latin1', reader.at, reader.end);
  if (peek().startsWith(UTF8_BOM)) reader.skip(UTF8_BOM.length);
  const start = peek();
  for (const [pattern, what, remedy] of OTHER_FILES) {
    if (pattern.test(start))
      throw new InputError('bad-file', `This file is ${what}.`, { file: reader.path, remedy });
  }
  const match = HEADER.exec(start.slice(0, 256));
  if (!match) return openText(reader);
  const header = { count: Number(match[1]), dim: Number(match[2]), lines: match[0].split('\n').length - 1 };
  reader.skip(match[0].length);
  const body = start.slice(match[0].length);
  const isText =
    countNumbers(/[^\r\n]+/.exec(body)?.[0] ?? '') >= header.dim ||
    (!NOT_TEXT.test(body) && (!reader.ended || isUtf8(reader.bytes.subarray(reader.at, reader.end))));
  return isText ? openText(reader, header) : openBinary(reader, header);
}
