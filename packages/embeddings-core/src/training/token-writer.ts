import { writeAt } from './file-ranges.js';
import { release, scratchArray, withRoom } from './scratch-arrays.js';
import { extendHash, HASH_START, StringTable } from './string-table.js';

export const LINE_END = -1;
const BUFFER_TOKENS = 2 ** 16;
/** The spellings remembered at once. Past this they are forgotten, and the common ones soon return. */
const MAX_SPELLINGS = 2 ** 20;

/** Numbers the words of texts as they come, counts them, and writes the numbers to a file. */
export class TokenWriter {
  readonly words = new StringTable();
  counts = scratchArray(Float64Array, 1024);
  /** Numbers written, line ends included. */
  length = 0;
  readonly #file: number;
  readonly #tokenize: (text: string) => string[];
  readonly #buffer = new Int32Array(BUFFER_TOKENS);
  #buffered = 0;
  readonly #text = new Units();
  readonly #word = new Units();
  /** Spelling s stands for the words `#spelt[#speltStarts[s] .. #speltStarts[s + 1])`. */
  #spellings = new StringTable();
  #speltStarts = scratchArray(Int32Array, 1024);
  #spelt = scratchArray(Int32Array, 1024);

  constructor(file: number, tokenize: (text: string) => string[]) {
    this.#file = file;
    this.#tokenize = tokenize;
  }

  /** No word spans a space, so each distinct spelling between spaces needs tokenising only once. */
  addText(text: string): void {
    const units = this.#text.of(text);
    for (let start = 0, end = 0; start < text.length; start = ++end) {
      let hash = HASH_START;
      for (let unit = units[end]; !isSpace(unit); unit = units[++end]) hash = extendHash(hash, unit);
      if (end === start) continue;
      if (this.#spellings.size === MAX_SPELLINGS) {
        this.#spellings.dispose();
        this.#spellings = new StringTable();
      }
      const known = this.#spellings.size;
      const spelling = this.#spellings.intern(units, start, end, hash);
      if (spelling === known) this.#learn(spelling, text.slice(start, end));
      const last = this.#speltStarts[spelling + 1];
      for (let at = this.#speltStarts[spelling]; at < last; at++) this.#write(this.#spelt[at]);
    }
  }

  addWord(word: string): void {
    this.#write(this.#idOf(word));
  }

  endLine(): void {
    this.#write(LINE_END);
  }

  flush(): void {
    const tokens = this.#buffer.subarray(0, this.#buffered);
    const counts = (this.counts = withRoom(this.counts, this.words.size));
    for (let at = 0; at < tokens.length; at++) if (tokens[at] !== LINE_END) counts[tokens[at]]++;
    writeAt(this.#file, tokens, 4 * this.length);
    this.length += tokens.length;
    this.#buffered = 0;
  }

  dispose(): void {
    this.words.dispose();
    this.#spellings.dispose();
    release(this.counts, this.#speltStarts, this.#spelt);
  }

  #write(token: number): void {
    this.#buffer[this.#buffered++] = token;
    if (this.#buffered === BUFFER_TOKENS) this.flush();
  }

  #learn(spelling: number, text: string): void {
    const words = this.#tokenize(text);
    let end = this.#speltStarts[spelling];
    this.#spelt = withRoom(this.#spelt, end + words.length);
    for (const word of words) this.#spelt[end++] = this.#idOf(word);
    this.#speltStarts = withRoom(this.#speltStarts, spelling + 2);
    this.#speltStarts[spelling + 1] = end;
  }

  #idOf(word: string): number {
    const units = this.#word.of(word);
    let hash = HASH_START;
    for (let at = 0; at < word.length; at++) hash = extendHash(hash, units[at]);
    return this.words.intern(units, 0, word.length, hash);
  }
}

export function isSpace(unit: number): boolean {
  return unit <= 32 && (unit === 32 || unit === 9 || unit === 10 || unit === 13);
}

/** A reused copy of a string's UTF-16 units, with a space after them, which is faster to scan. */
class Units {
  #units = new Uint16Array(0);
  #bytes = Buffer.alloc(0);

  of(text: string): Uint16Array {
    if (text.length >= this.#units.length) {
      this.#units = new Uint16Array(2 * text.length + 1);
      this.#bytes = Buffer.from(this.#units.buffer);
    }
    this.#bytes.write(text, 'utf16le');
    this.#units[text.length] = 32;
    return this.#units;
  }
}
