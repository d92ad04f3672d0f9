// `shrink --size 1` of the default model on the panel, with small.csv labelled and the rest of large.csv as the corpus,
// beside the SVM and fastText's classifier. The models are kept for later runs.
import { exportModel } from '@covtinet/classify';
import { readExamples, readTexts } from '@covtinet/datasets';
import { closeSync, existsSync, openSync, writeFileSync } from 'node:fs';
import { dataPath } from '../../jest/references.js';
import { covtinet, folderBytes, node, program, workPath } from '../measure.js';
import { manyLabels } from '../shrink/many-labels.js';

const TASKS = ['bemoc', 'vitd', 'sib200', 'wnut', 'banking77', 'sentiment140'];
/** Distinct texts on which to time a task's model. It remembers words, so it is also timed on its test file, over and over. */
const TIMED = {
  sentiment140: ['english/sentiment140/*.txt.gz'],
  banking77: ['english/clinc150/train.csv.gz', 'english/clinc150/test.csv.gz'],
  bemoc: [
    'bengali/bemoc-emotion/train.tsv.gz',
    'bengali/vitd-violence/train.csv',
    'bengali/vitd-violence/test.csv',
  ],
};
const REPEATS = 50;
const RUNS = 3;
/** Words alone are fastText's default, and its fastest. */
const PEERS = {
  fastText: [],
  'fastText with our n-grams': ['-wordNgrams', 2, '-minn', 2, '-maxn', 5, '-bucket', 100_000],
};

const fileOf = (task, name) => dataPath('panel', task, `${name}.csv`);
const oneLine = (text) => text.replace(/\s+/g, ' ');
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

function writeLines(name, lines) {
  writeFileSync(workPath(name), lines.join('\n'));
  return workPath(name);
}

async function kept(name, make) {
  if (!existsSync(workPath(name))) await make(workPath(name));
  return workPath(name);
}

const trained = (task, model) =>
  kept(`shrink-${task}-${model}`, (out) =>
    covtinet(['train', fileOf(task, 'small'), '--model', model, '--out', out]),
  );

const shrunk = (task) =>
  kept(`shrink-${task}-student`, async (out) => {
    const [small, large] = await Promise.all(
      ['small', 'large'].map((name) => readExamples(fileOf(task, name))),
    );
    const rest = large.slice(small.length).map(({ text }) => oneLine(text));
    const flags = ['--corpus', writeLines('shrink-corpus.txt', rest), '--size', 1, '--out', out];
    await covtinet(['shrink', await trained(task, 'auto'), fileOf(task, 'small'), ...flags]);
  });

async function accuracyOf(model, task) {
  return (
    100 * JSON.parse((await covtinet(['evaluate', model, fileOf(task, 'test'), '--json'])).stdout).accuracy
  );
}

async function fastTextModel(task, settings) {
  const examples = await readExamples(fileOf(task, 'small'));
  const lines = examples.map(({ text, label }) => `__label__${label.replace(/\s/g, '_')} ${oneLine(text)}`);
  const flags = ['-input', writeLines('shrink-fasttext.txt', lines), '-output', workPath('shrink-fasttext')];
  await program('fasttext', ['supervised', ...flags, ...settings, '-epoch', 5, '-lr', 1, '-thread', 1]);
  return workPath('shrink-fasttext.bin');
}

async function fastTextSeconds(model, file) {
  const stdout = openSync(workPath('shrink-fasttext.out'), 'w');
  const secondsOn = async (texts) =>
    (await program('fasttext', ['predict-prob', model, texts], { stdout })).seconds;
  const seconds = (await secondsOn(file)) - (await secondsOn(writeLines('shrink-empty.txt', [])));
  closeSync(stdout);
  return seconds;
}

async function medianOf(measure) {
  const runs = await Array.fromAsync({ length: RUNS }, measure);
  return runs.sort((a, b) => a.seconds - b.seconds)[RUNS >> 1];
}

async function speed(report, task) {
  const linesOf = async (paths) => (await Array.fromAsync(readTexts(paths))).flat().map(oneLine);
  const sets = {
    distinct: await linesOf(TIMED[task].map((path) => dataPath(path))),
    repeated: new Array(REPEATS).fill(await linesOf(fileOf(task, 'test'))).flat(),
  };
  const bundle = workPath('shrink.covtinet');
  await exportModel(await shrunk(task), bundle, { format: 'bundle', force: true });
  for (const [name, texts] of Object.entries(sets)) {
    const file = writeLines('shrink-texts.txt', texts);
    const ours = await medianOf(async () =>
      JSON.parse((await node('tools/bench/shrink/time-bundle.js', [bundle, file])).stdout),
    );
    for (const [peerName, settings] of Object.entries(PEERS)) {
      const model = await fastTextModel(task, settings);
      const measure = async () => ({ seconds: await fastTextSeconds(model, file) });
      const peer = await (settings.length === 0 ? medianOf(measure) : measure());
      const work = `speed, ${task}: ${texts.length} ${name} texts`;
      report({ work, unit: 's', ours: ours.seconds, peer: peer.seconds, peerName });
    }
    report({ work: '  opening', unit: 'ms', ours: ours.opening });
  }
}

export default async function shrink({ report, wanted }) {
  const rows = [];
  for (const task of TASKS.filter((name) => wanted(`accuracy, ${name}`))) {
    const student = await shrunk(task);
    const row = {
      ours: await accuracyOf(student, task),
      peer: await accuracyOf(await trained(task, 'svm'), task),
    };
    rows.push(row);
    report({ work: `accuracy, ${task}`, unit: '%', ...row, peerName: 'svm' });
    report({ work: '  saved', unit: 'MB', ours: folderBytes(student) / 1e6 });
  }
  if (rows.length === TASKS.length) {
    const [ours, peer] = ['ours', 'peer'].map((side) => mean(rows.map((row) => row[side])));
    report({ work: 'accuracy, mean', unit: '%', ours, peer, peerName: 'svm' });
  }
  for (const task of Object.keys(TIMED).filter((name) => wanted(`speed, ${name}`))) await speed(report, task);
  if (wanted('many labels')) await manyLabels(report);
}
