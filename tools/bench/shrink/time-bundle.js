// Opens a bundle and labels each line of a file once, on this thread. Usage: time-bundle.js BUNDLE TEXTS
import { open } from '@covtinet/runtime';
import { readFileSync } from 'node:fs';

const BATCH = 1000;
const [bundle, file] = process.argv.slice(2);

let start = performance.now();
const model = await open(readFileSync(bundle));
const opening = performance.now() - start;

start = performance.now();
const texts = readFileSync(file, 'utf8').split('\n');
const counts = new Map();
for (let first = 0; first < texts.length; first += BATCH)
  for (const { label } of await model.predict(texts.slice(first, first + BATCH)))
    counts.set(label, (counts.get(label) ?? 0) + 1);
console.log(JSON.stringify({ opening, seconds: (performance.now() - start) / 1000, counts: [...counts] }));
