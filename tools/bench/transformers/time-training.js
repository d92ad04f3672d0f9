// Trains for one epoch on a job's examples, and prints the mean seconds of a step after the warm-up.
import { train } from '@covtinet/classify';
import { readFileSync } from 'node:fs';

const { model, examples, warmUp, options } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const ends = [];
await train(examples, {
  ...{ model: `hf:${model}`, epochs: 1, validFraction: 0, threads: Number(process.argv[3]), ...options },
  onProgress(event) {
    if (event.stage === 'Training') ends.push(performance.now());
    if (event.type === 'note') console.error(event.message);
  },
});
console.log((ends.at(-1) - ends[warmUp - 1]) / (ends.length - warmUp) / 1000);
