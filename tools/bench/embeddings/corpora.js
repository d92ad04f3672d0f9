// The tokenised cuts that every tool is given: one document a line, one space between words.
import { createReadStream, existsSync, renameSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { createGunzip } from 'node:zlib';
import { dataPath } from '../../jest/references.js';
import { workPath } from '../measure.js';

const WORDS = 5_000_000;

const SOURCES = {
  english: {
    files: ['english/wikipedia/enwiki-00-79.txt.gz'],
    wordsOf: (line) => (/^<\/?doc/.test(line) ? null : line.toLowerCase().match(/[a-z]+/g)),
  },
  bengali: {
    files: ['bengali/covid-news/corpus.txt.gz', 'bengali/raw-sachalayatan-blogs/part-1.txt.gz'],
    wordsOf: (line) => line.normalize('NFC').match(/[\u0980-\u09e3]+/g),
  },
};

export const LANGUAGES = Object.keys(SOURCES);

async function* cut({ files, wordsOf }) {
  let left = WORDS;
  for (const file of files) {
    for await (const line of createInterface(createReadStream(dataPath(file)).pipe(createGunzip()))) {
      const words = wordsOf(line)?.slice(0, left);
      if (!words) continue;
      yield `${words.join(' ')}\n`;
      left -= words.length;
      if (left === 0) return;
    }
  }
}

/** The path of the file that `lines` makes, which is made only once. */
async function cached(name, lines) {
  const path = workPath(name);
  if (!existsSync(path)) {
    const all = [];
    for await (const line of lines) all.push(line);
    writeFileSync(`${path}.partial`, all.join(''));
    renameSync(`${path}.partial`, path);
  }
  return path;
}

export const corpusOf = (language) => cached(`${language}-5m.txt`, cut(SOURCES[language]));

/** Each of `vocabulary` made-up words once, scattered among others drawn by Zipf's law. */
function* generate(vocabulary) {
  const spell = (rank) => (Math.imul(rank + 1, 0x9e3779b1) >>> 0).toString(36);
  let next = 0;
  for (let start = 0; start < WORDS; start += 100) {
    const words = Array.from({ length: 100 }, (_, offset) => {
      const position = start + offset;
      const isDue = next * WORDS <= position * vocabulary && next < vocabulary;
      return spell(isDue ? next++ : Math.floor(vocabulary ** ((position * Math.SQRT2) % 1)) - 1);
    });
    yield `${words.join(' ')}\n`;
  }
}

export const generatedCorpus = (vocabulary) => cached(`generated-${vocabulary}.txt`, generate(vocabulary));
