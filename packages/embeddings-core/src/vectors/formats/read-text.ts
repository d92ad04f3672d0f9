import { InputError, note } from '@covtinet/core';
import { WINDOW_BYTES, type FileReader } from './file-reader.js';
import type { RowVisitor, WordList } from './vector-file.js';

const [LF, CR, SPACE] = [10, 13, 32];
const BLANKS = /[\0- ]+/;
const NUMBER = /^[-+]?(\d+\.?\d*(e[-+]?\d+)?|\.\d+(e[-+]?\d+)?|nan|inf(inity)?)$/i;
/** Enough lines to outvote the odd word that ends in a number. */
const SAMPLE_LINES = 25;
/** As in " -0.12345". */
const USUAL_NUMBER_BYTES = 9;

export interface Header {
  count: number;
  dim: number;
  /** The lines that it takes up. */
  lines: number;
}

const fieldsOf = (line: string): string[] => line.split(BLANKS).filter(Boolean);

/** How many numbers end the line, after a word. */
export function countNumbers(line: string): number {
  const fields = fieldsOf(line);
  return fields.length - 1 - fields.findLastIndex((field, index) => index === 0 || !NUMBER.test(field));
}

/** The commonest count of numbers on the first lines. */
function sampleDim({ bytes, at, end, ended }: FileReader): number {
  const lines = bytes.toString('latin1', at, end).split(/[\r\n]+/, SAMPLE_LINES + 1);
  if (!ended && lines.length > 1) lines.pop();
  const dims = lines.filter((line) => fieldsOf(line).length > 0).map(countNumbers);
  const votes = (dim: number): number => dims.filter((other) => other === dim).length;
  return dims.reduce((best, dim) => (votes(dim) > votes(best) ? dim : best), dims[0] ?? 0);
}

/** word2vec text, or GloVe text if there is no header. */
export async function openText(reader: FileReader, header?: Header): Promise<WordList> {
  const found = sampleDim(reader);
  const dim = header?.dim ?? found;
  // One number a line is a list of counts or ratings.
  if (!header && found < 2) {
    throw new InputError('bad-file', 'This is not a file of word vectors.', {
      file: reader.path,
      remedy:
        'Give fastText .bin, word2vec binary, or UTF-8 text with a word and its numbers (as in 0.25) ' +
        'on each line, separated by spaces.',
    });
  }
  const count = header?.count ?? 1;
  reader.checkHeader(count, dim, count * 2 * dim);
  if (found > dim) throw reader.damaged(`its header says ${dim} numbers a word, but its lines have ${found}`);
  if (!reader.ended) await checkLastLine(reader, dim);
  const expected = header?.count ?? Math.ceil(reader.remaining / (USUAL_NUMBER_BYTES * dim));
  return {
    kind: 'list',
    dim,
    headerless: !header,
    count: reader.source.size && expected,
    scan: (visitor, limit) => scanText(reader, dim, header, visitor, limit),
  };
}

/** Finds a cut-off download now, not after gigabytes. */
async function checkLastLine(reader: FileReader, dim: number): Promise<void> {
  const { size } = reader.source;
  if (size === undefined) return;
  const tail = Buffer.alloc(Math.min(size, WINDOW_BYTES));
  await reader.source.read(tail, size - tail.length);
  const fields = fieldsOf(tail.toString('latin1', Math.max(tail.lastIndexOf(LF), tail.lastIndexOf(CR)) + 1));
  if (fields.length > 0 && fields.length <= dim) throw reader.damaged('its last line is cut short');
}

async function scanText(
  reader: FileReader,
  dim: number,
  header: Header | undefined,
  visitor: RowVisitor<string>,
  limit = Infinity,
): Promise<void> {
  const { bytes, kernel } = reader;
  const row = reader.rowView(dim);
  let line = header?.lines ?? 0;
  let rows = 0;
  while (rows < limit) {
    const end = kernel.find(reader.at, reader.end, LF, CR);
    // The byte after a line's end tells CRLF from CR.
    if (end + 1 >= reader.end && !reader.ended) {
      if (!(await reader.more()) && !reader.ended)
        throw reader.damaged('a line is over 1 MiB long', line + 1);
      continue;
    }
    if (reader.at >= reader.end) break;
    const start = reader.at;
    reader.at = Math.min(reader.end, end + (bytes[end] === CR && bytes[end + 1] === LF ? 2 : 1));
    line++;
    const fields = kernel.countFields(start, end);
    if (fields === 0) continue;
    if (rows++ === header?.count)
      throw reader.damaged(`it has more than its header's ${rows - 1} words`, line);
    // A line that starts with a blank and has only numbers belongs to a blank word.
    if (fields < dim + (bytes[start] > SPACE ? 1 : 0)) {
      throw reader.damaged(`this line has ${fields - 1} numbers, not ${dim}`, line);
    }
    let wordStart = start;
    while (fields > dim && bytes[wordStart] <= SPACE) wordStart++;
    const wordEnd = skipFields(bytes, wordStart, fields - dim);
    const word = reader.word(wordStart, wordEnd);
    if (end === reader.end) note(reader.control, `${reader.path} has no final line end: is it complete?`);
    if (!visitor.wants(word)) continue;
    const parsed = kernel.parseNumbers(wordEnd, end, reader.rowAddress, dim);
    if (parsed < dim) {
      const field = fieldsOf(bytes.toString('utf8', wordEnd, end))[parsed].slice(0, 40);
      throw reader.damaged(`${JSON.stringify(field)} is not a finite number such as -0.25`, line);
    }
    visitor.take(word, row);
  }
  if (header && rows < Math.min(limit, header.count)) {
    throw reader.damaged(`it ends after ${rows} of its header's ${header.count} words`);
  }
}

function skipFields(bytes: Buffer, from: number, fields: number): number {
  let at = from;
  for (let field = 0; field < fields; field++) {
    while (bytes[at] <= SPACE) at++;
    while (bytes[at] > SPACE) at++;
  }
  return at;
}
