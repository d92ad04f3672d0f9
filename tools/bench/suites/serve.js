// `serve` under wrk with 64 connections, one text a request, beside the same SVM behind FastAPI. Needs Linux and wrk.
import { exportModel, train } from '@covtinet/classify';
import { readExamples, writeRows } from '@covtinet/datasets';
import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { launcher } from '../../jest/command-line.js';
import { dataPath, pythonPath } from '../../jest/references.js';
import { inRepository } from '../../jest/sample.js';
import { freePort, started } from '../../jest/servers.js';
import { program, workPath } from '../measure.js';

const CONNECTIONS = 64;
const SECONDS = 5;
const [MODEL, REQUESTS] = ['serve-model', 'serve-requests.tsv'].map((name) => workPath(name));

async function prepare() {
  const [examples, unseen] = await Promise.all(
    ['small', 'test'].map((part) => readExamples(dataPath('panel', 'vitd', `${part}.csv`))),
  );
  await using model = await train(examples, { model: 'svm' });
  await model.save(MODEL, { force: true });
  await writeRows(workPath('serve-train.jsonl'), [examples], { force: true });
  const texts = unseen.slice(0, 1000).map(({ text }) => text);
  const lines = (await model.predict(texts)).map(
    ({ label }, at) => `${JSON.stringify(label)}\t${JSON.stringify({ texts: [texts[at]] })}\n`,
  );
  writeFileSync(REQUESTS, lines.join(''));
}

async function wrk(port, { seconds = SECONDS, check = false, connections = CONNECTIONS } = {}) {
  const { stdout } = await program('wrk', [
    ...['-c', connections, '-t', check ? connections : 1, '-d', seconds],
    ...['-s', inRepository('tools/bench/serve/predict.lua'), `http://127.0.0.1:${port}`],
    ...['--', REQUESTS, check ? 'check' : 'time'],
  ]);
  return JSON.parse(stdout.trim().split('\n').at(-1));
}

const megabytesOf = ({ pid }) =>
  /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] * 1.024e-3;

async function ours({ report, threads }) {
  const port = await freePort();
  const server = spawn(process.execPath, [launcher, 'serve', MODEL, '--port', port, '--threads', threads]);
  await using _running = await started(server, server.stdout, 'Serving');
  const checked = await wrk(port, { check: true });
  report({
    work: `ours: wrong or missing answers of ${checked.requests}`,
    unit: '',
    ours: checked.wrong + checked.refused + checked.lost,
  });
  let total = 0;
  for (let round = 1; round <= 4; round++) {
    const { requests, seconds, slowest, refused, lost } = await wrk(port);
    total += requests;
    report({
      work: `ours: round ${round}, ${refused + lost} failed`,
      unit: 'requests/s',
      ours: requests / seconds,
    });
    report({ work: '  99% are answered within', unit: 'ms', ours: slowest });
    report({ work: `  memory after ${total} requests`, unit: 'MB', ours: megabytesOf(server) });
  }
  const { requests, refused, lost } = await wrk(port, { seconds: 3, connections: 1000 });
  report({
    work: `ours: share refused with 1,000 connections, ${lost} lost`,
    unit: '%',
    ours: (100 * refused) / requests,
  });
  report({ work: '  memory', unit: 'MB', ours: megabytesOf(server) });
}

async function fastApi({ report, threads }, name, source) {
  const port = await freePort();
  const flags = ['--port', port, '--workers', threads, '--no-access-log'];
  const server = spawn(pythonPath(), ['-m', 'uvicorn', 'fastapi_peer:app', ...flags], {
    cwd: inRepository('tools/reference'),
    env: { ...process.env, PEER_MODEL: source, OMP_NUM_THREADS: '1', ORT_DISABLE_TELEMETRY: '1' },
  });
  await using _running = await started(server, server.stderr, 'startup complete');
  await wrk(port, { seconds: 3 });
  const { requests, seconds, slowest, refused, lost } = await wrk(port);
  report({ work: `${name}, ${refused + lost} failed`, unit: 'requests/s', ours: requests / seconds });
  report({ work: '  99% are answered within', unit: 'ms', ours: slowest });
}

export default async function serve(run) {
  await prepare();
  if (run.wanted('ours')) await ours(run);
  if (run.wanted('FastAPI on the export')) {
    await exportModel(MODEL, workPath('serve-export'), { format: 'onnx', force: true });
    await fastApi(run, 'FastAPI on the export', workPath('serve-export'));
  }
  if (run.wanted('FastAPI on scikit-learn'))
    await fastApi(run, 'FastAPI on scikit-learn', workPath('serve-train.jsonl'));
}
