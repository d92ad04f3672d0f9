import type { Word } from '@covtinet/classifiers-core';
import type { Prediction } from '@covtinet/core';
import type { Predictor } from './log-odds.js';

/** No more of a text's variants than this are in memory at once. */
const BATCH_CHARACTERS = 1_000_000;

/** The text without these words. A space stands for a word that held two others apart. */
export function withoutWords(text: string, words: readonly Pick<Word, 'spans'>[]): string {
  let kept = '';
  let from = 0;
  for (const [start, end] of words.flatMap(({ spans }) => spans).sort(([a], [b]) => a - b)) {
    kept += text.slice(from, start);
    from = end;
    if (start === 0 || text[start - 1] === ' ') from += Number(text[end] === ' ');
    else if (/\S/.test(text[end] ?? '')) kept += ' ';
  }
  return kept + text.slice(from);
}

/** What a model makes of one text with some of its words left out. It is asked about each choice of words once. */
export class Omissions {
  readonly #known = new Map<string, Prediction>();

  constructor(
    private readonly model: Predictor,
    private readonly text: string,
    readonly words: readonly Word[],
    whole: Prediction,
    private readonly signal?: AbortSignal,
  ) {
    this.#known.set('', whole);
  }

  /** Each choice lists positions in `words`. */
  async predict(choices: readonly (readonly number[])[]): Promise<Prediction[]> {
    const keys = choices.map((choice) => choice.toSorted().join());
    const fresh = [...choices.keys()].filter((place) => !this.#known.has(keys[place]));
    const size = Math.ceil(BATCH_CHARACTERS / this.text.length);
    for (let first = 0; first < fresh.length; first += size) {
      const batch = fresh.slice(first, first + size);
      const texts = batch.map((place) =>
        withoutWords(
          this.text,
          choices[place].map((word) => this.words[word]),
        ),
      );
      const found = await this.model.predict(texts, { signal: this.signal });
      batch.forEach((place, row) => this.#known.set(keys[place], found[row]));
    }
    return keys.map((key) => this.#known.get(key)!);
  }
}
