// Trains for one epoch on a job's examples, and prints the mean seconds of a step after the warm-up.
import { train } from '@covtinet/classify';
import { readFileSync } from 'node:fs';
import { engine } from '../timed-engine.js';

const { model, examples, warmUp, options } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const ends = [];
await train(examples, {
  ...{
    model: `hf:${model}`,
    epochs: 1,
    validFraction: 0,
    threads: Number(process.argv[3]),
    ...engine,
    ...options,
  },
  onProgress(event) {
    if (event.stage === 'Training' && event.done >= warmUp) ends.push([event.done, performance.now()]);
    if (event.type === 'note') console.error(event.message);
  },
});
const [[first, start], [last, end]] = [ends[0], ends.at(-1)];
console.log((end - start) / (last - first) / 1000);
