// Prints the seconds that a loaded model takes for a job's texts: ours, ours-int8 or transformers.js.
import { readFileSync } from 'node:fs';

process.env.ORT_DISABLE_TELEMETRY = '1';
const [tool, jobFile, threadCount] = process.argv.slice(2);
const { model, texts, batchSize } = JSON.parse(readFileSync(jobFile, 'utf8'));
const threads = Number(threadCount);

async function ours() {
  const { load } = await import('@covtinet/classify');
  const classifier = await load(model, { threads, int8: tool === 'ours-int8' });
  return (some) => classifier.predict(some);
}

async function transformersJs() {
  const { pipeline } = await import('@huggingface/transformers');
  const options = { dtype: 'fp32', local_files_only: true, session_options: { intraOpNumThreads: threads } };
  const classifier = await pipeline('text-classification', model, options);
  return async (some) => {
    for (let first = 0; first < some.length; first += batchSize)
      await classifier(some.slice(first, first + batchSize));
  };
}

const predict = await (tool === 'transformers.js' ? transformersJs() : ours());
await predict(texts.slice(0, batchSize));
const start = performance.now();
await predict(texts);
console.log((performance.now() - start) / 1000);
