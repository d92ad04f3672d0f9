import { writeFileSync } from 'node:fs';
import { readModel, writeSafetensors } from '@covtinet/core/node';
import { readExamples } from '@covtinet/datasets';
import { Random } from '@covtinet/core';
import { openEmbedding } from '../../../packages/classifiers-dl/dist/embedding.js';
import { readWords } from '@covtinet/task/presets';

/** Writes what both sides are timed on: shuffled batches and raw texts, `most` of each, and the model's vectors. */
export async function writeJob(path, folder, trainFile, testFile, most = Infinity) {
  const { manifest, parts } = await readModel(folder);
  const examples = new Random(1).shuffle(await readExamples(trainFile));
  const texts = (await readExamples(testFile)).slice(0, most).map(({ text }) => text);
  const all = [...examples.map(({ text }) => text), ...texts];
  const { words: tokens } = readWords(all, { ...manifest.preprocessing, ...manifest.settings });
  const words = [...new Set(['', ...tokens.flat()])];
  const ids = new Map(words.map((word, index) => [word, index]));
  const batches = Array.from({ length: Math.floor(Math.min(examples.length, most) / 32) }, (_, batch) => ({
    texts: tokens
      .slice(32 * batch, 32 * batch + 32)
      .map((text) => (text.length > 0 ? text : ['']).map((word) => ids.get(word))),
    targets: examples.slice(32 * batch, 32 * batch + 32).map(({ label }) => manifest.labels.indexOf(label)),
  }));
  const tables = Object.keys(parts)
    .filter((part) => part.startsWith('vectors'))
    .map((part) => {
      const embedding = openEmbedding(parts[part]);
      return [part, { shape: [words.length, embedding.dim], data: embedding.rowsOf(words) }];
    });
  const vectors = `${path}.safetensors`;
  await writeSafetensors(vectors, Object.fromEntries(tables));
  writeFileSync(
    path,
    JSON.stringify({
      folder,
      kind: manifest.kind,
      settings: manifest.settings,
      classes: manifest.labels.length,
      vectors,
      words,
      batches,
      texts,
    }),
  );
}
