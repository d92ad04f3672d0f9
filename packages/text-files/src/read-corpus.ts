import { InputError } from '@covtinet/core';
import { openSource, type Source } from './bytes.js';
import type { AskedColumns } from './column-names.js';
import type { DecodeOptions } from './decode.js';
import { isTableFile } from './formats.js';
import { garbleCheck } from './garbled.js';
import { readBlocks, splitLines } from './lines.js';
import { expandPaths, isFolder } from './paths.js';

/** What `@covtinet/datasets` adds to plain text. */
export interface TableReader<Options> {
  openFolder(folder: string, options: Options): Promise<Source>;
  textsOf(table: Source, options: Options): AsyncIterable<string[]>;
}

async function* linesOf({ bytes, name }: Source, options: DecodeOptions): AsyncGenerator<string[]> {
  for await (const block of readBlocks(bytes, name, { ...options, lenient: true, splitLongLines: true }))
    yield splitLines(block);
}

/**
 * Streams the documents of a corpus in chunks: the lines of plain text, or the texts of a table or folder. Only the
 * last two call `importDatasets`, so the caller may have @covtinet/datasets as an optional peer.
 */
export async function* readCorpus<Options extends AskedColumns & DecodeOptions>(
  paths: string | readonly string[],
  options: Options,
  importDatasets: () => Promise<{ tableReader: TableReader<NoInfer<Options>> }>,
): AsyncGenerator<string[]> {
  async function readerOf(file: string, what: string): Promise<TableReader<Options>> {
    try {
      return (await importDatasets()).tableReader;
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw cause;
      throw new InputError('unavailable', `This corpus is a ${what}, which needs @covtinet/datasets.`, {
        file,
        remedy: 'Run "npm install @covtinet/datasets", or give plain text with one document a line.',
        cause,
      });
    }
  }

  for (const file of await expandPaths(paths)) {
    const source = (await isFolder(file))
      ? await (await readerOf(file, 'folder')).openFolder(file, options)
      : await openSource(file);
    const check = garbleCheck(file, options);
    try {
      const chunks = isTableFile(source, options)
        ? (await readerOf(file, 'table')).textsOf(source, options)
        : linesOf(source, options);
      for await (const texts of chunks) {
        check(texts, () => undefined);
        const filled = texts.filter((text) => text.trim() !== '');
        if (filled.length > 0) yield filled;
      }
    } finally {
      await source.close();
    }
  }
}
