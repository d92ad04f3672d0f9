import { Random } from '@covtinet/core';
import { readAt, writeAt, type Range } from '@covtinet/embeddings-core/training/worker';
import { RECORD_BYTES, type CountingJob, type Run } from './glove-job.js';
import { hashPair, MAX_LOAD, PairTable, Records } from './pair-table.js';

const RUNS = 0;
const FINISHED = 1;

/** One thread's share of counting co-occurrences. X is symmetric, so only pairs with a ≤ b are kept. */
export class PairCounter {
  readonly #job: CountingJob;
  readonly #table: PairTable;
  readonly #buffer: Records;
  readonly #partSalt: number;

  constructor(job: CountingJob) {
    const random = new Random(job.seed, 'pairs');
    this.#job = job;
    this.#table = new PairTable(job.slots, random.uint32() | 0);
    this.#buffer = new Records(Math.floor(MAX_LOAD * job.slots));
    this.#partSalt = random.uint32() | 0;
  }

  /** Adds 1/distance for each word in the range and each before it, writing a run whenever the table fills. */
  count({ from, to }: Range): Run[] {
    const { corpusFile, window } = this.#job;
    const start = Math.max(0, from - window);
    const tokens = new Int32Array(to - start);
    readAt(corpusFile, tokens, 4 * start);
    const runs: Run[] = [];
    for (let next = from - start; next < tokens.length; runs.push(this.#writeRun())) {
      next = this.#fill(tokens, next);
    }
    return runs;
  }

  #fill(tokens: Int32Array, from: number): number {
    const { window } = this.#job;
    const table = this.#table;
    const limit = this.#buffer.capacity - window;
    let at = from;
    for (; at < tokens.length && table.size <= limit; at++) {
      const word = tokens[at];
      if (word < 0) continue;
      for (let distance = 1; distance <= window && distance <= at; distance++) {
        const other = tokens[at - distance];
        if (other < 0) break;
        // The lower of the two, with no branch to mispredict.
        const low = other + ((word - other) & ((word - other) >> 31));
        table.add(low, word + other - low, 1 / distance);
      }
    }
    return at;
  }

  /** Empties the table into the file, sorted by part with a counting sort. */
  #writeRun(): Run {
    const { parts, runsFile } = this.#job;
    const { words, counts } = this.#table;
    const size = this.#table.pack();
    const partOf = (record: number): number =>
      Math.floor((hashPair(words[4 * record], words[4 * record + 1], this.#partSalt) * parts) / 2 ** 32);
    const edges = new Int32Array(parts + 1);
    for (let record = 0; record < size; record++) edges[partOf(record) + 1]++;
    for (let part = 0; part < parts; part++) edges[part + 1] += edges[part];
    const next = edges.slice();
    const sorted = this.#buffer;
    for (let record = 0; record < size; record++) {
      const place = next[partOf(record)]++;
      sorted.words[4 * place] = words[4 * record];
      sorted.words[4 * place + 1] = words[4 * record + 1];
      sorted.counts[2 * place + 1] = counts[2 * record + 1];
    }
    this.#table.clear();
    return { start: this.#append(runsFile, RUNS, sorted, size), edges };
  }

  /** Sums one part, given as (start, length) pieces of the runs, and writes its records in hash order. */
  merge(pieces: Float64Array): void {
    const { runsFile, recordsFile } = this.#job;
    const table = this.#table;
    for (let piece = 0; piece < pieces.length; piece += 2) {
      readAt(runsFile, this.#buffer.bytes(0, pieces[piece + 1]), RECORD_BYTES * pieces[piece]);
      this.#addBuffer(pieces[piece + 1]);
    }
    const size = table.pack();
    this.#weigh(size);
    this.#append(recordsFile, FINISHED, table, size);
    table.clear();
  }

  #addBuffer(size: number): void {
    const { words, counts } = this.#buffer;
    for (let record = 0; record < size; record++) {
      this.#table.add(words[4 * record], words[4 * record + 1], counts[2 * record + 1]);
    }
  }

  /** Replaces each count X by log X and f(X) = min(1, X/xMax)^α. */
  #weigh(size: number): void {
    const { words, counts, floats } = this.#table;
    const { xMax, alpha } = this.#job;
    const logMax = Math.log(xMax);
    for (let record = 0; record < size; record++) {
      // A word beside itself is in its own context on both sides.
      const sides = words[4 * record] === words[4 * record + 1] ? 2 : 1;
      const log = Math.log(sides * counts[2 * record + 1]);
      floats[4 * record + 2] = log;
      floats[4 * record + 3] = Math.exp(alpha * Math.min(0, log - logMax));
    }
  }

  #append(file: number, counter: number, records: Records, size: number): number {
    const start = Number(Atomics.add(this.#job.used, counter, BigInt(size)));
    writeAt(file, records.bytes(0, size), RECORD_BYTES * start);
    return start;
  }
}

/** The records in `recordsFile`. */
export function finishedRecords({ used }: CountingJob): number {
  return Number(Atomics.load(used, FINISHED));
}
