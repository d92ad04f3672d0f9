// The library's entry points, in a folder of inputs. Usage: calls.js NAME, which prints the seconds of that call.
// The model packages are timed through `classify`, and `tensor` and `training` through the networks.
import * as bengali from '@covtinet/bengali-normalizer';
import * as classify from '@covtinet/classify';
import * as corpus from '@covtinet/corpus-builder';
import * as datasets from '@covtinet/datasets';
import * as embeddings from '@covtinet/embeddings-core';
import { trainFastText } from '@covtinet/embeddings-fasttext';
import { trainGlove } from '@covtinet/embeddings-glove';
import { trainWord2Vec } from '@covtinet/embeddings-word2vec';
import { ensemble } from '@covtinet/ensemble-voting';
import { planStudy, runStudy } from '@covtinet/experiments';
import { audit, explain, strongestWords, suggest } from '@covtinet/insight';
import { combineRatings, evaluateVectors, rankVectors } from '@covtinet/intrinsic-eval';
import * as metrics from '@covtinet/metrics';
import { analyzeOpinion } from '@covtinet/opinion-analysis';
import { writeOpinionReport, writeStudyReport } from '@covtinet/report';
import { open } from '@covtinet/runtime';
import { shrink } from '@covtinet/shrink';
import * as tweets from '@covtinet/tweet-normalizer';
import { fileURLToPath } from 'node:url';
import { ENCODER } from './inputs.js';

const threads = Number(process.env.OMP_NUM_THREADS);
const eachText = (call) => ({ call: ({ texts }) => texts.forEach((text) => call(text)) });
const trained = (options) => ({ call: ({ examples }) => classify.train(examples, { ...options, threads }) });
const embedded = (train) => ({ call: ({ texts }) => train({ texts }, { epochs: 2, minCount: 2, threads }) });
const loaded = (name) => () => classify.load(name, { threads });
const bundled = () => classify.exportModel('svm', 'out.covtinet', { format: 'bundle' });
const vectors = () => embeddings.readVectors('vectors.bin');
const drained = (read) => ({
  call: async (_, given) => {
    for await (const chunk of read(given)) void chunk;
  },
});
const accuracy = (expected, predicted) => metrics.scoreClassification(expected, predicted).accuracy;
const curve = (call, peer) => ({ call: ({ right, scores }) => call(right, scores), peer });

/** `given` makes what the call needs, untimed. `peer` is the task of scale_peers.py that does the same. */
export const CALLS = {
  tokenize: eachText(bengali.tokenize),
  repair: { ...eachText(bengali.repair), peer: 'repair', isPeerSlow: true },
  normalize: eachText(bengali.normalize),
  looksLikeBijoy: eachText(bengali.looksLikeBijoy),
  splitSentences: eachText(bengali.splitSentences),
  normalizeTweet: eachText(tweets.normalizeTweet),
  strictTweetWords: eachText(tweets.strictTweetWords),
  countLexicon: eachText(tweets.countLexicon),
  ...Object.fromEntries(
    ['csv', 'jsonl', 'xlsx'].flatMap((ending) => [
      [
        `readExamples, ${ending}`,
        { call: () => datasets.readExamples(`data.${ending}`), peer: `read_${ending}` },
      ],
      [
        `writeRows, ${ending}`,
        { call: ({ examples }) => datasets.writeRows(`out.${ending}`, [examples]), peer: `write_${ending}` },
      ],
    ]),
  ),
  readRows: drained(() => datasets.readRows('data.csv')),
  readTexts: drained(() => datasets.readTexts('corpus.txt')),
  normalizeRows: drained(() => datasets.normalizeRows('data.csv')),
  unifyLabels: { call: ({ examples }) => datasets.unifyLabels(examples) },
  splitExamples: { call: ({ examples }) => datasets.splitExamples(examples, { fraction: 0.2 }) },
  foldExamples: { call: ({ examples }) => datasets.foldExamples(examples, { folds: 5 }) },
  countLeaks: { call: ({ examples }) => datasets.countLeaks(examples, examples) },
  scoreClassification: {
    call: ({ labels, guesses }) => metrics.scoreClassification(labels, guesses),
    peer: 'scores',
  },
  scoreMultiLabel: {
    call: ({ labels, guesses }) =>
      metrics.scoreMultiLabel(...[labels, guesses].map((all) => all.map((one) => [one]))),
  },
  scoreAgreement: { call: ({ labels, guesses }) => metrics.scoreAgreement([labels, guesses]), peer: 'kappa' },
  bootstrapInterval: { call: ({ labels, guesses }) => metrics.bootstrapInterval(labels, guesses, accuracy) },
  mcnemar: { call: ({ right }) => metrics.mcnemar(right, right.toReversed()) },
  tuneThresholds: {
    call: ({ right, scores }) =>
      metrics.tuneThresholds(
        scores.map((one) => [one]),
        right.map((is) => (is ? [0] : [])),
      ),
  },
  rocCurve: curve(metrics.rocCurve, 'roc'),
  precisionRecallCurve: curve(metrics.precisionRecallCurve, 'precision_recall'),
  calibrationCurve: curve(metrics.calibrationCurve),
  trainWord2Vec: embedded(trainWord2Vec),
  trainFastText: embedded(trainFastText),
  trainGlove: embedded(trainGlove),
  readVectors: { call: vectors, peer: 'read_vectors' },
  writeVectors: { given: vectors, call: (_, all) => embeddings.writeVectors(all, 'out.vec') },
  neighbors: { given: vectors, call: (_, all) => embeddings.neighbors(all, all.words[0]) },
  analogy: { given: vectors, call: (_, all) => embeddings.analogy(all, all.words.slice(0, 3)) },
  similarity: { given: vectors, call: (_, all) => embeddings.similarity(all, all.words[0], all.words[1]) },
  convertVectors: { call: () => embeddings.convertVectors('vectors.bin', 'out.vec') },
  fuseVectors: { given: vectors, call: (_, all) => embeddings.fuseVectors([all, all], { method: 'pca' }) },
  evaluateVectors: {
    given: vectors,
    call: (_, all) => evaluateVectors(all, { analogies: ['questions.txt'] }),
  },
  rankVectors: {
    call: () => rankVectors([{ name: 'ours', vectors: 'vectors.bin' }], { pairs: ['pairs.tsv'] }),
  },
  combineRatings: { call: () => combineRatings(['ratings.tsv', 'ratings.tsv']) },
  scrape: { call: () => corpus.scrape('pages', 'out.jsonl') },
  cleanCorpus: { call: () => corpus.cleanCorpus('data.jsonl', 'out.jsonl') },
  writeSheets: { call: () => corpus.writeSheets('data.csv', 'out') },
  agree: { call: () => corpus.agree(['data.csv', 'second.csv']) },
  merge: { call: () => corpus.merge(['data.csv', 'second.csv'], 'out.jsonl') },
  splitCorpus: { call: () => corpus.splitCorpus('data.csv', 'out') },
  corpusStatistics: { call: () => corpus.corpusStatistics('data.csv') },
  trainFiles: { call: () => classify.trainFiles('data.csv', 'out', { model: 'svm', threads }) },
  adaptTransformer: {
    given: () => import('@covtinet/transformer-finetune'),
    call: (_, { adaptTransformer }) =>
      adaptTransformer(['few.csv'], 'out', { model: ENCODER, maxLength: 64, threads }),
  },
  'train, naive-bayes': trained({ model: 'naive-bayes' }),
  'train, cnn': trained({ model: 'cnn', epochs: 1, embeddingEpochs: 1 }),
  load: { call: loaded('cnn') },
  'predict, svm': { given: loaded('svm'), call: ({ texts }, model) => model.predict(texts) },
  predictRows: { given: loaded('svm'), ...drained((model) => classify.predictRows(model, 'data.csv')) },
  writePredictions: {
    given: loaded('svm'),
    call: (_, model) => classify.writePredictions(model, 'data.csv', 'out.csv'),
  },
  'evaluate, cnn': {
    given: loaded('cnn'),
    call: ({ examples }, model) => classify.evaluate(model, examples),
  },
  ensemble: { given: loaded('svm'), call: ({ texts }, model) => ensemble([model, model]).predict(texts) },
  explain: {
    given: loaded('svm'),
    call: ({ texts }, model) => explain(model, texts.slice(0, texts.length / 50)),
  },
  strongestWords: { given: loaded('svm'), call: (_, model) => strongestWords(model) },
  audit: { call: ({ examples }) => audit(examples, { encoder: 'none', threads }) },
  suggest: { given: loaded('svm'), call: ({ texts }, model) => suggest(model, texts, { count: 20 }) },
  shrink: { given: loaded('svm'), call: ({ examples }, model) => shrink(model, examples, { threads }) },
  'open, svm': { given: bundled, call: () => open('out.covtinet') },
  'predict, a bundle of svm': {
    given: () => bundled().then(() => open('out.covtinet')),
    call: ({ texts }, model) => model.predict(texts),
  },
  combineModels: { call: () => classify.combineModels(['svm', 'cnn'], 'out') },
  exportModel: { call: () => classify.exportModel('cnn', 'out', { format: 'onnx' }) },
  analyzeOpinion: { call: () => analyzeOpinion('data.csv') },
  writeOpinionReport: {
    given: () => analyzeOpinion('data.csv'),
    call: (_, opinion) => writeOpinionReport(opinion, 'out'),
  },
  planStudy: { call: () => planStudy('study.yaml'), once: true },
  runStudy: { call: () => runStudy('study.yaml', 'out', { threads }) },
  writeStudyReport: {
    given: () => runStudy('study.yaml', 'study'),
    call: (_, { results }) => writeStudyReport(results, 'out'),
  },
};

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { given, call } = CALLS[process.argv[2]];
  const examples = await datasets.readExamples('data.jsonl');
  const [texts, labels] = ['text', 'label'].map((field) => examples.map((example) => example[field]));
  const guesses = labels.map((label, at) => (at % 7 ? label : labels[0]));
  const [right, scores] = [
    labels.map((label) => label === labels[0]),
    labels.map((_, at) => Math.sin(at) ** 2),
  ];
  const prepared = await given?.();
  const start = performance.now();
  await call({ examples, texts, labels, guesses, right, scores }, prepared);
  console.log((performance.now() - start) / 1000);
}
