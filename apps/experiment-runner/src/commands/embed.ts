import type { EmbeddingMethod } from '@covtinet/embeddings/methods';
import type { Command } from 'commander';
import { setFlagsFromString } from 'node:v8';
import { addFlags, number } from '../flags.js';
import { control, print, printJson } from '../terminal.js';

interface Flags {
  out: string;
  force?: boolean;
  json?: boolean;
}

export function register(program: Command): void {
  const embed = program.command('embed').description('train word vectors on plain text or tables');

  const method = (name: EmbeddingMethod, description: string): Command => {
    const command = embed
      .command(name)
      .description(description)
      .argument('<corpus...>', 'files or globs: plain text with one document a line, or tables')
      .requiredOption('--out <file>', '.vec or .txt for text, .bin for binary')
      .option('--dim <n>', 'length of a vector', number)
      .option('--window <n>', 'words on each side that count as context', number)
      .option('--epochs <n>', 'passes over the corpus', number)
      .option('--min-count <n>', 'drop words that occur fewer times', number)
      .option('--learning-rate <x>', 'starting step size', number)
      .option('--stop-words', 'drop Bengali stop words')
      .action((corpus: string[], flags: Flags) => run(name, corpus, flags));
    return addFlags(command, 'normalize', 'columns', 'seed', 'threads', 'json', 'force');
  };
  const withNegatives = (command: Command): Command =>
    command
      .option('--architecture <name>', 'skipgram or cbow')
      .option('--negative <n>', 'noise words for each prediction', number)
      .option('--sample <x>', 'thin out words with a larger share of the corpus; 0 keeps all', number);

  withNegatives(method('word2vec', 'skip-gram or CBOW on whole words'));
  withNegatives(method('fasttext', 'skip-gram or CBOW with character n-grams, which cover unseen words'))
    .option('--min-n <n>', 'shortest n-gram', number)
    .option('--max-n <n>', 'longest n-gram', number)
    .option('--buckets <n>', 'rows that n-grams are hashed to', number);
  method('glove', 'a factorisation of co-occurrence counts')
    .option('--x-max <x>', 'count at which a pair reaches full weight', number)
    .option('--alpha <x>', 'exponent of the weight', number)
    .option('--memory <size>', 'cap on the memory for counting pairs, such as 512MB or 4GB');
}

async function run(method: EmbeddingMethod, corpus: string[], flags: Flags): Promise<void> {
  const { out, force, json, ...options } = flags;
  // Reading makes only short-lived strings, for which V8 would grow its young generation by 30 MB.
  setFlagsFromString('--semi-space-growth-factor=1');
  const [{ VECTOR_TRAINERS }, { checkVectorsOutput, writeVectors }, { expandPaths }] = await Promise.all([
    import('@covtinet/embeddings'),
    import('@covtinet/embeddings-core'),
    import('@covtinet/datasets'),
  ]);
  const inputs = await expandPaths(corpus);
  await checkVectorsOutput(out, { force, inputs });
  const vectors = await VECTOR_TRAINERS[method].train(inputs, { ...options, ...control() });
  await writeVectors(vectors, out, { force, inputs, ...control() });
  const { words, dim } = vectors;
  if (json) return printJson({ method, words: words.length, dim, out });
  await print(`Wrote ${words.length} vectors of ${dim} dimensions to ${out}`);
}
