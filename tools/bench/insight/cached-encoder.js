// Stands in for a panel task's default encoder, frozen, and encodes each text once for all runs.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { layersOf } from '../../../packages/classifiers-encoder/dist/scoring/likeness.js';
import { openEncoder as openReal } from '../../../packages/transformer-finetune/dist/sentence/open-encoder.js';
import { dataPath } from '../../jest/references.js';
import { workPath } from '../measure.js';

/** Those of LaBSE and MPNet. */
const DEPTH = 12;
const WIDTH = 768;
const SIZE = layersOf(DEPTH).length * WIDTH;

const caches = new Map();
const encoders = new Map();

const filesOf = (task) => ({
  texts: workPath(`vectors-${task}.jsonl`),
  states: workPath(`vectors-${task}.f32`),
});

function readCache(task) {
  const files = filesOf(task);
  if (!existsSync(files.texts)) return new Map();
  const bytes = readFileSync(files.states);
  const states = new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const texts = readFileSync(files.texts, 'utf8').trimEnd().split('\n');
  if (states.length !== texts.length * SIZE) throw new Error(`Delete ${files.texts} and ${files.states}.`);
  return new Map(texts.map((line, row) => [JSON.parse(line), states.subarray(row * SIZE, (row + 1) * SIZE)]));
}

async function defaultEncoder(task, backend) {
  const { readExamples } = await import('@covtinet/datasets');
  const { chooseEncoders, packEncoder } = await import('@covtinet/transformer-finetune');
  const { inEightBits } = await import('@covtinet/transformer-finetune/frozen');
  const texts = (await readExamples(dataPath('panel', task, 'large.csv'))).map(({ text }) => text);
  const [{ reference }] = await chooseEncoders(texts);
  return openReal(inEightBits(await packEncoder(reference, { texts }, {})), backend);
}

export const obtainEncoder = async () => ({
  settings: { name: process.env.PANEL_TASK, runtime: 'cache' },
  parts: {},
});

export async function openEncoder({ settings: { name: task } }, backend) {
  const cache = caches.getOrInsertComputed(task, readCache);
  return {
    depth: DEPTH,
    width: WIDTH,
    // The kind counts tokens to plan its time, and looks for a known one to tell that a text is not blank.
    tokenize: (text) => ({ ids: Int32Array.from(text.split(' '), (word) => word.codePointAt(0)) }),
    async encode(texts, options) {
      const missing = [...new Set(texts)].filter((text) => !cache.has(text));
      if (missing.length > 0) {
        const encoder = await encoders.getOrInsertComputed(task, () => defaultEncoder(task, backend));
        const states = await encoder.encode(missing, options);
        missing.forEach((text, row) => cache.set(text, states.subarray(row * SIZE, (row + 1) * SIZE)));
        appendFileSync(filesOf(task).states, states);
        appendFileSync(filesOf(task).texts, missing.map((text) => `${JSON.stringify(text)}\n`).join(''));
      }
      const states = new Float32Array(texts.length * SIZE);
      texts.forEach((text, row) => states.set(cache.get(text), row * SIZE));
      return states;
    },
    async dispose() {},
  };
}
