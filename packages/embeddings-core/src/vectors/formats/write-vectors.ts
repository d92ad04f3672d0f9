import { createReadStream, createWriteStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { InputError, parseOptions, type RunControl } from '@covtinet/core';
import { checkOutput, writeAtomically } from '@covtinet/core/node';
import { z } from 'zod';
import type { WordVectors } from '../word-vectors.js';
import { MAX_DIM } from './file-reader.js';
import { FileWriter, MAX_WORD_BYTES } from './file-writer.js';
import { withVectorFile } from './open-vectors.js';
import type { VectorFormat } from './vector-file.js';
import { writeFastText } from './write-fasttext.js';

interface Format {
  write(writer: FileWriter, vectors: WordVectors): Promise<void>;
  /** Matches the words that would not read back. */
  unfit: RegExp;
}

const UNFIT_FOR_TEXT = /[\r\n]|^[\0- ]|[\0- ]$/;
const FORMATS: Record<VectorFormat, Format> = {
  'word2vec-text': { write: listWriter({ header: true, binary: false }), unfit: UNFIT_FOR_TEXT },
  'word2vec-binary': { write: listWriter({ header: true, binary: true }), unfit: /[ \n]/ },
  glove: { write: listWriter({ header: false, binary: false }), unfit: UNFIT_FOR_TEXT },
  fasttext: { write: writeFastText, unfit: /^$|\0/ },
};

const schema = z.object({
  /** By default `.vec` and `.txt` are word2vec text, and `.bin` is fastText's format for fastText or else word2vec's. */
  format: z.enum(Object.keys(FORMATS) as VectorFormat[]).optional(),
  /** Replace an earlier vector file. */
  force: z.boolean().default(false),
  /** Files of the same job, which are never replaced. */
  inputs: z.array(z.string()).readonly().default([]),
});
export type WriteVectorsOptions = z.input<typeof schema> & RunControl;

const ENDING = /\.(vec|txt|bin)(\.gz)?$/i;

/** Throws unless vectors may be written to `path`. Call it before training, so that a refusal comes at once. */
export async function checkVectorsOutput(path: string, options: WriteVectorsOptions = {}): Promise<void> {
  const { format, force, inputs } = parseOptions(schema, options);
  if (!format && !ENDING.test(path)) {
    throw new InputError('bad-option', 'This name does not tell which vector format to write.', {
      file: path,
      remedy: 'End it in .vec, .txt or .bin, with .gz added to compress it.',
    });
  }
  await checkOutput(path, { force, inputs, isOurs: holdsVectors });
}

/** Without a header, fewer numbers a line may well be someone's table of results. */
const LEAST_GLOVE_DIM = 20;

/** The first rows decide. */
function holdsVectors(path: string): Promise<boolean> {
  return withVectorFile(path, {}, async (file) => {
    if (file.kind === 'model') return true;
    await file.scan({ wants: () => true, take: () => undefined }, 1000);
    return !file.headerless || file.dim >= LEAST_GLOVE_DIM;
  });
}

/** Writes the whole file or nothing, and tells in which format. Every format keeps the numbers exactly. */
export async function writeVectors(
  vectors: WordVectors,
  path: string,
  options: WriteVectorsOptions = {},
): Promise<VectorFormat> {
  await checkVectorsOutput(path, options);
  const format = options.format ?? formatFor(path, vectors);
  checkFit(vectors, format, path);
  const writePlain = async (file: string): Promise<void> => {
    const handle = await open(file, 'w');
    try {
      const writer = new FileWriter(handle, vectors.dim, options);
      await FORMATS[format].write(writer, vectors);
      await writer.finish();
    } finally {
      await handle.close();
    }
  };
  await writeAtomically(path, async (temporary) => {
    await writePlain(temporary);
    if (!/\.gz$/i.test(path)) return;
    const { createGzip } = await import('node:zlib');
    // Floats hardly compress, so higher levels only cost time.
    await writeAtomically(temporary, (zipped) =>
      pipeline(createReadStream(temporary), createGzip({ level: 1 }), createWriteStream(zipped), {
        signal: options.signal,
      }),
    );
  });
  return format;
}

function formatFor(path: string, { subwords, fastText }: WordVectors): VectorFormat {
  if (ENDING.exec(path)?.[1].toLowerCase() !== 'bin') return 'word2vec-text';
  return subwords || fastText ? 'fasttext' : 'word2vec-binary';
}

function checkFit({ words, dim }: WordVectors, format: VectorFormat, file: string): void {
  if (words.length === 0) throw new InputError('bad-data', 'There are no vectors to write.', { file });
  if (dim > MAX_DIM)
    throw new InputError('too-large', `A vector file holds ${MAX_DIM} dimensions at most.`, { file });
  const unfit = words.find((word) => FORMATS[format].unfit.test(word) || 3 * word.length > MAX_WORD_BYTES);
  if (unfit === undefined) return;
  throw new InputError(
    'bad-data',
    `The ${format} format cannot hold the word ${JSON.stringify(unfit.slice(0, 60))}.`,
    {
      file,
      remedy: 'Choose another format.',
    },
  );
}

function listWriter({ header, binary }: { header: boolean; binary: boolean }): Format['write'] {
  return async (writer, vectors) => {
    if (header) writer.text(`${vectors.words.length} ${vectors.dim}\n`);
    for (const [index, word] of vectors.words.entries()) {
      writer.text(binary ? `${word} ` : word);
      if (binary) writer.floats(vectors.viewAt(index));
      else writer.decimals(vectors.viewAt(index));
      writer.byte(10);
      if (writer.full) await writer.flush();
    }
  };
}
