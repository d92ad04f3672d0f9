// The files of one size, from data that no default or fast path was tuned on.
import { Random } from '@covtinet/core';
import { readRows, writeRows } from '@covtinet/datasets';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataPath } from '../../jest/references.js';
import { covtinet, workPath } from '../measure.js';

/** `usual` is the middle size, in rows. The others are a tenth of it and ten times it. */
export const DATA = {
  tweets: { file: 'english/covid-tweets-us-2020/*.csv.gz', label: 'search_term', usual: 5000 },
  articles: { file: 'bengali/news-inqilab-2020/articles.csv.gz', label: 'label', usual: 500 },
};
export const ENCODER = 'hf:distilbert/distilbert-base-uncased';
export const QUICK = ['--epochs', 1, '--embedding-epochs', 1];

async function rowsOf({ file, label }, count) {
  const all = [];
  for await (const chunk of readRows(dataPath(file)))
    for (const { text, cells } of chunk) if (text.trim()) all.push({ text, label: cells[label] });
  return new Random('scale')
    .shuffle(all)
    .slice(0, count)
    .map((row, at) => ({ id: `r${at}`, ...row, date: `2020-0${1 + (at % 9)}-20` }));
}

const escaped = (text) => text.replace(/[&<]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Gives their folder, which later runs reuse. */
export async function inputsOf(name, count) {
  const cwd = workPath(`scale-${name}-${count}`);
  if (existsSync(join(cwd, 'cnn'))) return cwd;
  mkdirSync(join(cwd, 'pages'), { recursive: true });
  const rows = await rowsOf(DATA[name], count);
  const tables = {
    ...Object.fromEntries(['csv', 'jsonl', 'xlsx'].map((ending) => [`data.${ending}`, rows])),
    'second.csv': rows.map((row, at) => ({ ...row, label: rows[at % 7 ? at : 0].label })),
    'several.csv': rows.map((row, at) => ({
      ...row,
      label: at % 3 ? row.label : `${row.label};${rows[0].label}`,
    })),
    // A transformer takes hundreds of times as long for a text.
    'few.csv': rows
      .slice(0, Math.max(4, (20 * count) / DATA[name].usual))
      .map((row, at) => ({ ...row, label: at % 2 })),
  };
  for (const [file, content] of Object.entries(tables))
    await writeRows(join(cwd, file), [content], { force: true });
  const put = (file, content) => writeFileSync(join(cwd, file), content);
  for (let first = 0; first < count; first += 50) {
    const paragraphs = rows.slice(first, first + 10).map(({ text }) => `<p>${escaped(text)}</p>`);
    put(
      `pages/${first}.html`,
      `<html><head><meta charset="utf-8"></head><body><article>${paragraphs.join('')}</article></body></html>`,
    );
  }
  put('study.yaml', 'name: Scale\ndata: { train: data.csv }\nclassifiers: [{ model: [svm, naive-bayes] }]\n');

  const run = async (...args) => (await covtinet(args, { cwd })).stdout;
  const corpus = await run('normalize', 'data.csv');
  put('corpus.txt', corpus);
  await run(
    'embed',
    'word2vec',
    'corpus.txt',
    '--epochs',
    1,
    '--min-count',
    1,
    '--out',
    'vectors.bin',
    '--force',
  );
  const [random, words] = [new Random('words'), corpus.match(/[\p{L}\p{M}]+/gu)];
  const lines = (line) => Array.from({ length: count / 5 }, (_, at) => `${line(at)}\n`).join('');
  const draw = (length) => Array.from({ length }, () => words[random.below(2000)]);
  put('questions.txt', `: all\n${lines(() => draw(4).join(' '))}`);
  put(
    'pairs.tsv',
    lines((at) => [...draw(2), at % 10].join('\t')),
  );
  put(
    'ratings.tsv',
    lines((at) => [`${draw(1)}${at}`, draw(1), at % 10].join('\t')),
  );
  put('words.json', JSON.stringify([...new Set(corpus.split(/\s+/, 50))].slice(0, 3)));
  await run('train', 'data.csv', '--model', 'svm', '--out', 'svm', '--force');
  await run(
    'train',
    'few.csv',
    '--model',
    ENCODER,
    '--max-length',
    64,
    '--epochs',
    1,
    '--out',
    'transformer',
    '--force',
  );
  await run('train', 'data.csv', '--model', 'cnn', ...QUICK, '--out', 'cnn');
  return cwd;
}
