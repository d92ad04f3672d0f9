import { InputError } from '@covtinet/core';
import { closeSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import type { corpusSchema } from './options.js';

export type CorpusSettings = z.output<typeof corpusSchema>;

/** A corpus as word numbers in a temporary file, with its vocabulary. Made by `encodeCorpus`. */
export class EncodedCorpus {
  /** Most frequent first. */
  readonly words: readonly string[];
  readonly counts: Float64Array;
  /** The sum of `counts`. */
  readonly tokens: number;
  /** A descriptor of `length` 32-bit numbers: each is an index into `words`, or −1 at the end of a line. */
  readonly file: number;
  readonly length: number;
  readonly settings: CorpusSettings;
  #users = 0;
  #disposed = false;

  constructor(parts: Pick<EncodedCorpus, 'words' | 'counts' | 'file' | 'length' | 'settings'>) {
    this.words = parts.words;
    this.counts = parts.counts;
    this.tokens = parts.counts.reduce((sum, count) => sum + count, 0);
    this.file = parts.file;
    this.length = parts.length;
    this.settings = parts.settings;
  }

  /** Frees the file, as soon as no trainer is reading it. */
  async dispose(): Promise<void> {
    if (this.#disposed) return;
    this.#disposed = true;
    if (this.#users === 0) closeSync(this.file);
  }

  /** Keeps the file open while `work` runs. */
  async use<Result>(work: (corpus: EncodedCorpus) => Promise<Result>): Promise<Result> {
    if (this.#disposed) throw new InputError('bad-option', 'This corpus has been disposed of.');
    this.#users++;
    try {
      return await work(this);
    } finally {
      if (--this.#users === 0 && this.#disposed) closeSync(this.file);
    }
  }

  /** Refuses a trainer's option that can no longer take effect. */
  checkSettings(options: Partial<CorpusSettings>): void {
    for (const name of ['normalize', 'stopWords', 'minCount'] as const) {
      if (options[name] === undefined || isDeepStrictEqual(options[name], this.settings[name])) continue;
      throw new InputError('bad-option', `This corpus was encoded with ${name} ${this.settings[name]}.`, {
        remedy: `Give ${name} to encodeCorpus instead.`,
      });
    }
  }
}
