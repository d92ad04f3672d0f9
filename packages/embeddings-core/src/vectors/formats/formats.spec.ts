import { InputError, type ProgressEvent } from '@covtinet/core';
import { bytesOf } from '@covtinet/core/node';
import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { scratchFolder } from '../../../../../tools/jest/scratch.js';
import { listVectors, rowsOf, subwordVectors, vectorsOf } from '../../../../../tools/jest/vectors.js';
import { convertVectors } from './convert-vectors.js';
import { readVectors } from './read-vectors.js';
import { checkVectorsOutput, writeVectors } from './write-vectors.js';

const path = scratchFolder();
const FORMATS = ['word2vec-text', 'word2vec-binary', 'glove', 'fasttext'] as const;
let files = 0;

function save(...parts: (string | Uint8Array)[]): string {
  const file = path(`file-${files++}`);
  writeFileSync(file, Buffer.concat(parts.map((part) => Buffer.from(part))));
  return file;
}

const floats = (...values: number[]): Uint8Array => new Uint8Array(Float32Array.from(values).buffer);
const read = async (...parts: (string | Uint8Array)[]) => rowsOf(await readVectors(save(...parts)));

async function bytesIn(format: (typeof FORMATS)[number]): Promise<Buffer> {
  const file = path(`file-${files++}`);
  await writeVectors(subwordVectors(['ভাইরাস', 'mask', 'টিকা'], { dim: 3, buckets: 8 }), file, { format });
  return readFileSync(file);
}

describe('writing and reading back', () => {
  const word = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => !/[\0- ]/.test(text));
  const number = fc.oneof(
    fc.float({ noNaN: true, noDefaultInfinity: true }),
    fc.integer().map((n) => n / 1e9),
  );
  const table = fc.integer({ min: 2, max: 19 }).chain((dim) =>
    fc.uniqueArray(fc.tuple(word, fc.array(number, { minLength: dim, maxLength: dim })), {
      minLength: 1,
      selector: ([key]) => key,
    }),
  );

  it.each(FORMATS)('keeps every word and every bit in %s', (format) =>
    fc.assert(
      fc.property(table, async (entries) => {
        const [vectors, file] = [vectorsOf(entries), path(`file-${files++}`)];
        await writeVectors(vectors, file, { format });
        expect(rowsOf(await readVectors(file))).toEqual(rowsOf(vectors));
      }),
      { numRuns: 30 },
    ),
  );

  it('prints floats of every magnitude so that JavaScript reads them back', async () => {
    const bits = Uint32Array.from(
      { length: 16_000 },
      (_, index) => Math.imul(index, 0x9e3779b1) & 0xff7fffff,
    );
    const powers = Array.from({ length: 83 }, (_, index) => 10 ** (index - 44));
    const values = [...new Float32Array(bits.buffer), ...powers.map(Math.fround)];
    await writeVectors(vectorsOf([['x', values]]), path('magnitudes.vec'));
    const printed = readFileSync(path('magnitudes.vec'), 'utf8').trim().split(/\s/).slice(3);
    expect(printed.map((text) => Math.fround(Number(text)))).toEqual(values);
  });

  it('prints no more digits than a short number has', async () => {
    await writeVectors(vectorsOf([['x', [0.418, -0.00066023, 0, 1, 1.5, 1e-7, 0.1]]]), path('short.vec'));
    expect(readFileSync(path('short.vec'), 'utf8')).toBe('1 7\nx 0.418 -0.00066023 0 1 1.5 1e-07 0.1\n');
  });

  it.each(['big.vec', 'big.bin', 'big.bin.gz'])('streams %s through several windows', async (name) => {
    const vectors = listVectors(1000, 300);
    await writeVectors(vectors, path(name));
    const back = await readVectors(path(name));
    expect(back.words).toEqual(vectors.words);
    const differ = (_: string, at: number): boolean =>
      Buffer.compare(bytesOf(back.viewAt(at)), bytesOf(vectors.viewAt(at))) !== 0;
    expect(back.words.filter(differ)).toEqual([]);
    expect((await readVectors(path(name), { limit: 7 })).words).toEqual(vectors.words.slice(0, 7));
    expect((await readVectors(path(name), { words: ['w999', 'none', 'w3'] })).words).toEqual(['w3', 'w999']);
  });

  it.each(['sparse.bin', 'sparse.bin.gz'])(
    'keeps the subwords of %s, whose buckets are mostly unused',
    async (name) => {
      const vectors = subwordVectors(['করোনা', 'ভাইরাস', '</s>'], { dim: 8, buckets: 200_000 });
      expect(await writeVectors(vectors, path(name))).toBe('fasttext');
      const whole = await readVectors(path(name));
      expect(whole.subwords?.bucketIds).toEqual(vectors.subwords.bucketIds);
      for (const word of ['করোনা', 'করোনাভাইরাস', '</s>']) {
        expect(whole.get(word)).toEqual(vectors.get(word));
        expect((await readVectors(path(name), { words: [word] })).get(word)).toEqual(vectors.get(word));
      }
    },
  );

  it('converts a fastText model to itself byte for byte', async () => {
    const source = save(await bytesIn('fasttext'));
    await convertVectors(source, path('again.bin'));
    expect(readFileSync(path('again.bin'))).toEqual(readFileSync(source));
  });
});

describe('reading what other tools write', () => {
  const clean = [
    ['a', [1, 2]],
    ['b', [-0.5, 4]],
  ];

  it.each([
    ['no header', 'a 1 2\nb -0.5 4\n'],
    ['spaces at line ends', '2 2\na 1 2 \nb -0.5 4 \n'],
    ['a BOM and CRLF', '\ufeff2 2\r\na 1 2\r\nb -0.5 4\r\n'],
    ['CR', '2 2\ra 1 2\rb -0.5 4\r'],
    ['tabs and blank lines', '\n2\t2\n\na\t1\t2\n\n b  -0.5  4\n\n'],
    ['other notations', 'a +1. 0.2E+1\nb -.5 4.000000000000000000e+00'],
  ])('reads text with %s', async (_, text) => expect(await read(text)).toEqual(clean));

  it.each(['', '\n'])('reads binary with %j after each row, gzipped or not', async (end) => {
    const file = save('2 2\na ', floats(1, 2), end, 'b ', floats(-0.5, 4), end);
    expect(rowsOf(await readVectors(file))).toEqual(clean);
    expect(await read(gzipSync(readFileSync(file)))).toEqual(clean);
  });

  it('parses decimals as JavaScript does', () =>
    fc.assert(
      fc.property(
        fc.array(fc.stringMatching(/^-?\d{1,12}(\.\d{0,24})?(e-?[01]?\d)?$/), {
          minLength: 20,
          maxLength: 40,
        }),
        async (texts) => {
          expect(await read(`x ${texts.join(' ')}\n`)).toEqual([
            ['x', texts.map((text) => Math.fround(Number(text)))],
          ]);
        },
      ),
      { numRuns: 30 },
    ));

  it('takes the last fields as the vector', async () => {
    const rows = await read('Windows 7 1 2\nনতুন\u00a0দিল্লি 3 4\n. . . 5 6\n12 7 8\n');
    expect(rows.map(([word]) => word)).toEqual(['Windows 7', 'নতুন\u00a0দিল্লি', '. . .', '12']);
    expect(rows[0][1]).toEqual([1, 2]);
  });

  it('keeps rows aligned after a word cut inside a character, and reports it', async () => {
    const events: ProgressEvent[] = [];
    const file = save('2 2\n', Buffer.from('কখ').subarray(0, 5), ' ', floats(1, 2), 'b ', floats(3, 4));
    const vectors = await readVectors(file, { onProgress: (event) => events.push(event) });
    expect(rowsOf(vectors)).toEqual([
      ['ক\\xe0\\xa6', [1, 2]],
      ['b', [3, 4]],
    ]);
    expect(events).toContainEqual({ type: 'note', message: expect.stringMatching(/not valid UTF-8: 1\b/) });
  });

  it('reads a fastText model from before the magic number', async () => {
    const modern = await bytesIn('fasttext');
    const output = modern.length - 17 - 3 * 3 * 4;
    const input = output - 17 - (3 + 8) * 3 * 4;
    const parts = [[8, 84], [92, input], [input + 1, output], [output + 1]];
    expect(await read(...parts.map((range) => modern.subarray(...range)))).toEqual(await read(modern));
  });
});

describe('refusals', () => {
  it.each([
    ['', /is empty/],
    ['Some prose about vectors.\n', /not a file of word vectors/],
    ['3 2\naaaa 1 2\nbbbb 3 4\n', /ends after 2 of/],
    ['1 2\na 1 2\nb 3 4\n', /:3: .*more than its header/],
    ['2 2\na 1 2 3\nb 4 5 6\n', /lines have 3/],
    ['a 1 2\nb 3\nc 5 6\n', /:2: .*has 1 numbers, not 2/],
    ['2 2\na 1 2\nb 3 nan\n', /:3: .*"nan" is not a finite/],
    ['2 2\na 1 2\nb 3 1e39\n', /"1e39" is not a finite/],
    ['2 2\na 0,5 0,25\nb 0,5 1\n', /:2: .*"0,5"/],
    ['999999999 300\na 1 2\n', /more than the file can hold/],
    ['99999999999999 300\na 1 2\n', /header claims/],
    ['2 -3\na 1 2\n', /header claims/],
    ['version https://git-lfs.github.com/spec/v1\nsize 5\n', /Git LFS/],
  ])('refuses %j', (text, message) => expect(read(text)).rejects.toThrow(message));

  it('refuses impossible sizes behind gzip, where the length is unknown', async () => {
    await expect(read(gzipSync('2000000000 16000\na 1 2\n'))).rejects.toThrow(InputError);
    await expect(read(gzipSync('1 2000000000\na 1 2\n'))).rejects.toThrow(/over the limit/);
  });

  it('refuses NaN in binary', () => expect(read('1 2\na ', floats(1, NaN))).rejects.toThrow(/NaN/));

  it('names a quantised model', async () => {
    const bytes = await bytesIn('fasttext');
    bytes.writeBigInt64LE(0n, 84);
    await expect(read(bytes)).rejects.toThrow(/\.ftz/);
  });

  it('finds a cut in large text before reading it', async () => {
    const file = save('a 1 2\n'.repeat(400_000), 'b 1');
    await expect(readVectors(file, { limit: 1 })).rejects.toThrow(/cut short/);
  });

  it.each(['word2vec-binary', 'fasttext'] as const)(
    'refuses %s cut anywhere, gzipped or not',
    async (format) => {
      const bytes = await bytesIn(format);
      for (let length = bytes.length - 2; length >= 0; length -= 5) {
        await expect(read(bytes.subarray(0, length))).rejects.toThrow(InputError);
        await expect(read(gzipSync(bytes.subarray(0, length)))).rejects.toThrow(InputError);
      }
    },
  );

  it.each(FORMATS)('reads damaged %s or explains why not', async (format) => {
    const bytes = await bytesIn(format);
    const damage = fc.array(fc.tuple(fc.nat(Math.min(150, bytes.length - 1)), fc.nat(255)), {
      minLength: 1,
      maxLength: 3,
    });
    await fc.assert(
      fc.property(damage, async (changes) => {
        const damaged = Buffer.from(bytes);
        for (const [at, value] of changes) damaged[at] = value;
        const outcome = await read(damaged).catch((error: unknown) => error);
        expect(outcome instanceof InputError || Array.isArray(outcome)).toBe(true);
      }),
      { numRuns: 60 },
    );
  });
});

describe('the output path', () => {
  const vectors = listVectors(3, 2);

  it('replaces only vectors, only with force, and never an input', async () => {
    await writeVectors(vectors, path('out.vec'));
    await expect(writeVectors(vectors, path('out.vec'))).rejects.toThrow(/`force`/);
    await expect(checkVectorsOutput(path('out.vec'), { force: true })).resolves.toBeUndefined();
    await expect(convertVectors(path('out.vec'), path('out.vec'), { force: true })).rejects.toThrow(
      /an input/,
    );
    for (const text of [
      'a corpus line\n',
      'the 120\nof 80\n',
      'old new 1.58\nsmart clever 9.2\n',
      'a b 1 2\nc d e 3 4\n',
    ]) {
      writeFileSync(path('notes.txt'), text);
      await expect(writeVectors(vectors, path('notes.txt'), { force: true })).rejects.toThrow(
        /not just an earlier/,
      );
    }
    await expect(checkVectorsOutput(path('out.csv'))).rejects.toThrow(/\.vec, \.txt or \.bin/);
  });

  it('leaves nothing behind when it fails', async () => {
    await expect(writeVectors(vectorsOf([['a', [NaN, 1]]]), path('failed/a.vec'))).rejects.toThrow(/NaN/);
    await expect(
      writeVectors(vectors, path('failed/a.vec'), { signal: AbortSignal.abort() }),
    ).rejects.toThrow();
    expect(readdirSync(path('failed'))).toEqual([]);
    await expect(writeVectors(vectorsOf([['a b', [1, 2]]]), path('spaced.bin'))).rejects.toThrow(/"a b"/);
    expect(existsSync(path('spaced.bin'))).toBe(false);
  });
});
