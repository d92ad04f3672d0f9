// Prints the seconds that a loaded model takes for a job's texts, and for one: ours, ours-int8 or transformers.js.
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

process.env.ORT_DISABLE_TELEMETRY = '1';
const [tool, jobFile, threadCount] = process.argv.slice(2);
const { model, texts, singles, batchSize } = JSON.parse(readFileSync(jobFile, 'utf8'));
const threads = Number(threadCount);
/** In which further threads load their copies of the model. */
const LOADING_MS = 4000;

async function ours() {
  const { load } = await import('@covtinet/classify');
  const classifier = await load(model, { threads, int8: tool === 'ours-int8' });
  return (some) => classifier.predict(some);
}

async function transformersJs() {
  const { pipeline } = await import('@huggingface/transformers');
  const options = { dtype: 'q8', local_files_only: true, session_options: { intraOpNumThreads: threads } };
  const classifier = await pipeline('text-classification', model, options);
  return async (some) => {
    for (let first = 0; first < some.length; first += batchSize)
      await classifier(some.slice(first, first + batchSize));
  };
}

const predict = await (tool === 'transformers.js' ? transformersJs() : ours());
async function secondsOf(some) {
  const start = performance.now();
  await predict(some);
  return (performance.now() - start) / 1000;
}

await predict(texts.filter((_, at) => at % 5 === 0));
if (tool === 'ours-int8') await setTimeout(LOADING_MS);
const seconds = await secondsOf(texts);
const times = [];
for (const text of singles) times.push(await secondsOf([text]));
const latency = times.sort((a, b) => a - b)[Math.floor(times.length / 2)];
console.log(JSON.stringify({ seconds, latency, name: `${tool} in 8 bits` }));
