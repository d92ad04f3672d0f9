import { ENCODER, QUICK } from './inputs.js';

const quick = QUICK.join(' ');

/**
 * Name → a command line, and the task of scale_peers.py that does the same. `A`, `B` and `C` stand for known words.
 * Each writes to `out…`, which is cleared between them. The suites of the networks and transformers hold their peers.
 */
export const COMMANDS = {
  '--help': { line: '--help', once: true },
  doctor: { line: 'doctor', once: true },
  quickstart: { line: 'quickstart --out out', once: true },
  'train, svm': { line: 'train data.csv --model svm --out out', peer: 'train' },
  'train, logistic': {
    line: 'train data.csv --model logistic --out out',
    peer: 'logistic',
    isPeerSlow: true,
  },
  'train, forest': { line: 'train data.csv --model forest --trees 20 --out out', peer: 'forest' },
  'train, covtinet': { line: `train data.csv --model covtinet ${quick} --out out` },
  'train, auto': { line: 'train data.csv --encoder none --time-budget 30 --out out' },
  encode: { line: `encode few.csv --encoder ${ENCODER}` },
  'train, vdcnn': { line: `train data.csv --model vdcnn ${quick} --out out` },
  'train, a-bilstm': { line: `train data.csv --model a-bilstm ${quick} --out out` },
  'train, multi-label svm': { line: 'train several.csv --model svm --multi-label --out out' },
  'train, transformer': { line: `train few.csv --model ${ENCODER} --max-length 64 --epochs 1 --out out` },
  adapt: { line: `adapt few.csv --model ${ENCODER} --max-length 64 --out out` },
  'evaluate, svm': { line: 'evaluate svm data.csv', peer: 'evaluate', needs: 'train' },
  'predict, svm': { line: 'predict svm data.csv --out out.csv', peer: 'predict', needs: 'train' },
  'predict, cnn': { line: 'predict cnn data.csv --out out.csv' },
  'predict, transformer': { line: 'predict transformer few.csv --out out.csv' },
  'explain, svm': { line: 'explain svm few.csv' },
  audit: { line: 'audit data.csv --encoder none' },
  'suggest, svm': { line: 'suggest svm corpus.txt --count 20' },
  'shrink, svm': { line: 'shrink svm data.csv --corpus corpus.txt --out out' },
  'export, bundle': { line: 'export cnn --format bundle --out out.covtinet' },
  ensemble: { line: 'ensemble svm cnn --out out' },
  'export, onnx': { line: 'export cnn --format onnx --out out' },
  'export, hf': { line: 'export transformer --format hf --out out', once: true },
  normalize: { line: 'normalize data.csv' },
  'embed word2vec': {
    line: 'embed word2vec corpus.txt --epochs 2 --min-count 2 --out out.bin',
    peer: 'word2vec',
  },
  'embed fasttext': {
    line: 'embed fasttext corpus.txt --epochs 2 --min-count 2 --out out.vec',
    peer: 'fasttext',
  },
  'embed glove': { line: 'embed glove corpus.txt --epochs 2 --min-count 2 --out out.bin' },
  'vectors get': { line: 'vectors get vectors.bin A', peer: 'get' },
  'vectors neighbors': { line: 'vectors neighbors vectors.bin A', peer: 'neighbors' },
  'vectors similarity': { line: 'vectors similarity vectors.bin A B', peer: 'get' },
  'vectors analogy': { line: 'vectors analogy vectors.bin A B C', peer: 'neighbors' },
  'vectors evaluate': {
    line: 'vectors evaluate vectors.bin --pairs pairs.tsv --analogies questions.txt',
    peer: 'intrinsic',
    isPeerSlow: true,
  },
  'vectors convert': { line: 'vectors convert vectors.bin --out out.vec', peer: 'convert' },
  'corpus scrape': { line: 'corpus scrape pages --out out.jsonl', peer: 'scrape' },
  'corpus clean': { line: 'corpus clean data.jsonl --out out.jsonl', peer: 'clean' },
  'corpus sheets': { line: 'corpus sheets data.csv --out out', peer: 'sheets' },
  'corpus agree': { line: 'corpus agree data.csv second.csv', peer: 'agree' },
  'corpus merge': { line: 'corpus merge data.csv second.csv --out out.jsonl' },
  'corpus merge --pairs': { line: 'corpus merge ratings.tsv ratings.tsv --pairs --out out.csv' },
  'corpus split': { line: 'corpus split data.csv --out out' },
  'corpus stats': { line: 'corpus stats data.csv' },
  opinion: { line: 'opinion svm data.csv --out out' },
  run: { line: 'run study.yaml --out out' },
  'run and worker': { line: 'run study.yaml --out out', hasWorker: true },
};
