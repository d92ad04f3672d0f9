import type { TrainFilesOptions } from '@covtinet/classify';
import type { Command } from 'commander';
import { addFlags, names, number, numbers, repeated } from '../flags.js';
import { describeTraining } from '../describe-scores.js';
import { control, print, printJson } from '../terminal.js';

type Flags = TrainFilesOptions & { out: string; json?: boolean };

export function register(program: Command): void {
  const command = program
    .command('train')
    .description('train a classifier on labelled texts and save it')
    .argument('<data...>', 'CSV, TSV, xlsx or JSON Lines files, or globs')
    .requiredOption('--out <folder>', 'where to save the model')
    .option(
      '--model <name>',
      'covtinet (default), cnn, acnn, dcnn, vdcnn, lstm, bilstm, a-bilstm, naive-bayes, svm, logistic, tree, forest, bert-bilstm, auto, or hf:<hub id or folder>',
    )
    .option('--time-budget <seconds>', 'how long auto may search', number)
    .option('--resume', 'continue an interrupted run')
    .optionsGroup('Validation and testing:')
    .option('--valid <file>', 'labelled texts that choose the epoch (default: split off the data)')
    .option('--valid-fraction <x>', 'share of the data to split off for validation', number)
    .option('--test <file>', 'labelled texts to score the model on')
    .option('--test-fraction <x>', 'share of the data to set aside and score on', number)
    .option('--folds <k>', 'cross-validate, then train on all the data', number)
    .optionsGroup('Word vectors:')
    .option('--vectors <file>', 'vectors to use; given one, its partner is trained; repeatable', repeated)
    .option('--corpus <file>', 'unlabelled text for the vectors or the transformer; repeatable', repeated)
    .option('--embeddings <list>', 'vectors to train: any of glove,fasttext,word2vec, or none', names)
    .option('--dim <n>', 'dimensions of the vectors that are trained', number)
    .option('--embedding-epochs <n>', 'passes of their training', number)
    .option('--fine-tune', 'let the vectors learn from the labels (default)')
    .option('--no-fine-tune', "freeze the vectors, or bert-bilstm's encoder")
    .optionsGroup('Network:')
    .option('--fusion <method>', 'average (default), concat or pca')
    .option('--position-encoding', 'add position encoding (default for covtinet)')
    .option('--no-position-encoding', 'leave position encoding out')
    .option('--attention', 'attend over the words (default for covtinet)')
    .option('--no-attention', 'leave that attention out')
    .option('--max-length <n>', 'words or tokens of a text that are read', number)
    .option('--stop-words', 'drop Bengali stop words')
    .option('--filters <n>', 'filters of each kernel size', number)
    .option('--depth <n>', "dcnn's layers, or vdcnn's blocks", number)
    .option('--units <n>', "size of an LSTM's state", number)
    .option('--input <feature>', 'vectors (default), words, tfidf, 2-gram or 3-gram')
    .option('--dropout <x>', 'dropout before the output layer', number)
    .option('--word-dropout <x>', 'share of words left out at random in training', number)
    .optionsGroup('Classic models:')
    .option('--features <list>', 'any of words,chars,vectors', names)
    .option('--word-ngrams <n>', 'the longest word n-gram', number)
    .option('--char-ngrams <range>', 'the shortest and longest character n-gram, such as 2,5', numbers)
    .option('--weighting <name>', 'tfidf or counts')
    .option('--cost <x>', 'the C of svm and logistic', number)
    .option('--smoothing <x>', 'what naive-bayes adds to each count', number)
    .option('--trees <n>', 'trees of a forest', number)
    .option('--max-depth <n>', 'the most levels of a tree', number)
    .optionsGroup('Transformers:')
    .option('--encoder <name>', "bert-bilstm's encoder, as hf:<hub id or folder>")
    .option('--recurrent <name>', 'its second stage: bilstm (default) or lstm')
    .option('--recurrent-epochs <n>', 'the most passes of that stage', number)
    .option('--lexicon', 'give that stage counts of sentiment words (default)')
    .option('--no-lexicon', 'leave those counts out')
    .option('--freeze <n>', 'keep the embeddings and this many lower layers as they are', number)
    .option('--lora <rank>', 'learn low-rank updates in place of the weights', number)
    .option('--corpus-epochs <n>', 'passes of masked-language training over --corpus', number);
  addFlags(command, 'memory').optionsGroup('Optimisation:');
  addFlags(command, 'fit')
    .option('--label-smoothing <x>', 'share of each target that is spread over all labels', number)
    .option('--class-weights <rule>', 'sqrt, balanced or none')
    .optionsGroup('Input and output:');
  addFlags(
    command,
    'multiLabel',
    'normalize',
    'columns',
    'seed',
    'threads',
    'engine',
    'json',
    'force',
  ).action(async (data: string[], { out, json, ...options }: Flags) => {
    const { trainFiles } = await import('@covtinet/classify');
    const summary = await trainFiles(data, out, { ...options, ...control() });
    await (json ? printJson(summary) : print(describeTraining(summary, out)));
  });
}
