import type { FileReader } from './file-reader.js';
import type { Header } from './read-text.js';
import type { RowVisitor, WordList } from './vector-file.js';

const [LF, SPACE] = [10, 32];

/** word2vec binary: a word, a space and little-endian floats, with or without a newline after them. */
export function openBinary(reader: FileReader, header: Header): WordList {
  const { count, dim } = header;
  reader.checkHeader(count, dim, count * (4 * dim + 1));
  return {
    kind: 'list',
    dim,
    count: reader.source.size && count,
    scan: (visitor, limit) => scanBinary(reader, header, visitor, limit),
  };
}

async function scanBinary(
  reader: FileReader,
  { count, dim }: Header,
  visitor: RowVisitor<string>,
  limit = Infinity,
): Promise<void> {
  const { bytes, kernel } = reader;
  const row = reader.rowView(dim);
  for (let index = 0; index < Math.min(count, limit);) {
    const space = kernel.find(reader.at, reader.end, SPACE, SPACE);
    const end = space + 1 + 4 * dim;
    if (end > reader.end) {
      if (await reader.more()) continue;
      throw reader.damaged(`it ends after ${index} of its header's ${count} words`);
    }
    const word = reader.word(reader.at + (bytes[reader.at] === LF ? 1 : 0), space);
    reader.at = end;
    index++;
    if (!visitor.wants(word)) continue;
    if (!kernel.copyFinite(space + 1, reader.rowAddress, dim)) {
      throw reader.damaged(`vector ${index} holds NaN or infinity`);
    }
    visitor.take(word, row);
  }
  if (limit < count) return;
  await reader.more();
  if (bytes.subarray(reader.at, reader.end).some((byte) => byte > SPACE)) {
    throw reader.damaged(`it goes on after its header's ${count} vectors of ${dim} numbers`);
  }
}
