import { FUSIONS } from '@covtinet/core/choices';
import type { Neighbor } from '@covtinet/embeddings-core';
import type { Command } from 'commander';
import { addFlags, number, repeated, oneOf } from '../flags.js';
import { control, plain, print, printJson, table } from '../terminal.js';
import { describeRanking } from '../vector-scores.js';

const LIMIT = ['--limit <n>', 'read only the most frequent words', number] as const;
const COUNT = ['--count <n>', 'words to list (default: 10)', number] as const;

const listed = (found: Neighbor[]): string => table(found.map(({ word, score }) => [word, score.toFixed(4)]));

/** Without the digits that widening a 32-bit float to 64 bits adds. */
function shortest(value: number): number {
  const forms = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return forms.find((form) => Math.fround(form) === value) ?? value;
}

export function register(program: Command): void {
  const parent = program.command('vectors').description('Query, evaluate and convert word vectors');
  const command = (usage: string, description: string): Command =>
    addFlags(parent.command(usage).description(description), 'json');

  command('get <file> <words...>', "Print words' vectors; fastText models give unseen words one too")
    .option(...LIMIT)
    .action(async (file: string, words: string[], { limit, json }) => {
      const { readVectors } = await import('@covtinet/embeddings-core');
      const vectors = await readVectors(file, { words, limit, ...control() });
      const found = words.map((word) => {
        const vector = vectors.get(word);
        return [word, vector ? Array.from(vector, shortest) : null] as const;
      });
      if (json) return printJson(Object.fromEntries(found));
      return print(
        found.map(([word, vector]) => `${plain(word)} ${vector?.join(' ') ?? '(unknown)'}`).join('\n'),
      );
    });

  command('neighbors <file> <words...>', 'List the words nearest to each word, by cosine')
    .option(...COUNT)
    .option(...LIMIT)
    .action(async (file: string, words: string[], { count, limit, json }) => {
      const { neighbors, readVectors } = await import('@covtinet/embeddings-core');
      const vectors = await readVectors(file, { limit, ...control() });
      const found = words.map((word) => [word, neighbors(vectors, word, { count })] as const);
      if (json) return printJson(Object.fromEntries(found));
      return print(found.map(([word, near]) => `${plain(word)}:\n${listed(near)}`).join('\n\n'));
    });

  command('similarity <file> <word> <other>', "Print the cosine between two words' vectors").action(
    async (file: string, word: string, other: string, { json }) => {
      const { readVectors, similarity } = await import('@covtinet/embeddings-core');
      const cosine = similarity(await readVectors(file, { words: [word, other], ...control() }), word, other);
      return json ? printJson({ similarity: cosine }) : print(cosine.toFixed(4));
    },
  );

  command('analogy <file> <a> <b> <c>', 'Answer "a is to b as c is to ?"')
    .option('--method <name>', '3cosadd (default) or 3cosmul')
    .option(...COUNT)
    .option(...LIMIT)
    .action(async (file: string, a: string, b: string, c: string, { method, count, limit, json }) => {
      const { analogy, readVectors } = await import('@covtinet/embeddings-core');
      const answers = analogy(await readVectors(file, { limit, ...control() }), [a, b, c], { method, count });
      return json ? printJson({ answers }) : print(listed(answers));
    });

  command('evaluate <files...>', 'Score vectors on word pairs and analogies; several files are ranked')
    .option('--pairs <file>', 'rows of word, word, rating; a quoted glob works; repeatable', repeated)
    .option('--analogies <file>', 'rows of a b c d; a quoted glob works; repeatable', repeated)
    .option('--fusion <method>', `also score the files' fusion: ${oneOf(FUSIONS)}; repeatable`, repeated)
    .option('--limit <n>', 'count only the most frequent words as known (default: 300000)', number)
    .option('--case-sensitive', 'tell words apart by letter case')
    .option('--subwords', "give pairs' unknown words their fastText vectors")
    .action(async (files: string[], { json, fusion, ...flags }) => {
      const { rankVectors } = await import('@covtinet/intrinsic-eval');
      const candidates = files.map((file) => ({ name: file, vectors: file }));
      const ranking = await rankVectors(candidates, { ...flags, fusions: fusion, ...control() });
      if (!json) return print(describeRanking(ranking));
      return printJson(ranking.length === 1 ? ranking[0] : { ranking });
    });

  addFlags(command('convert <file>', 'Write vectors again in another format'), 'force')
    .requiredOption('--out <file>', '.vec or .txt for text, .bin for binary; add .gz to compress')
    .option('--format <name>', 'word2vec-text, word2vec-binary, glove or fasttext (default: from --out)')
    .option(...LIMIT)
    .action(async (file: string, { out, json, ...flags }) => {
      const { convertVectors } = await import('@covtinet/embeddings-core');
      const { words, dim, format } = await convertVectors(file, out, { ...flags, ...control() });
      if (json) return printJson({ out, words, dim, format });
      return print(`Wrote ${words} vectors of ${dim} dimensions to ${plain(out)} as ${format}.`);
    });
}
