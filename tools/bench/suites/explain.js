// How far a label's probability falls without the three words that `explain` ranks first, beside LIME's three.
// Times are of the processor, on one thread. LIME's answers are kept, so a stopped run goes on where it was.
import { load } from '@covtinet/classify';
import { readExamples } from '@covtinet/datasets';
import { explain } from '@covtinet/insight';
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { withoutWords } from '../../../packages/insight/dist/omissions.js';
import { dataPath, pythonPath } from '../../jest/references.js';
import { inRepository } from '../../jest/sample.js';
import { covtinet, workPath } from '../measure.js';

const TEXTS = 50;
const MODELS = { svm: ['--model', 'svm'], default: [] };

async function timed(work) {
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  return { result, seconds: (user + system) / 1e6 };
}

async function askLime(peer, model, text, label) {
  const send = (value) => peer.child.stdin.write(`${JSON.stringify(value)}\n`);
  const receive = async () => JSON.parse((await peer.lines.next()).value);
  send({ text, label: model.labels.indexOf(label) });
  const { texts } = await receive();
  const scoring = await timed(() => model.predict(texts));
  send(scoring.result.map(({ scores }) => model.labels.map((name) => scores[name])));
  const { without, seconds } = await receive();
  return { without, seconds: seconds + scoring.seconds };
}

function startLime() {
  const child = spawn(pythonPath(), [inRepository('tools/reference/lime_words.py')], {
    env: { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  return { child, lines: createInterface({ input: child.stdout })[Symbol.asyncIterator]() };
}

async function compare(folder, texts) {
  const version = createHash('sha256')
    .update(readFileSync(`${folder}/model.json`))
    .digest('hex')
    .slice(0, 12);
  const kept = workPath(`lime-${version}.json`);
  const answers = new Map(existsSync(kept) ? JSON.parse(readFileSync(kept, 'utf8')) : []);
  await using model = await load(folder, { threads: 1 });
  const wholes = await model.predict(texts);
  let peer;
  for (const [row, text] of texts.entries()) {
    if (answers.has(text)) continue;
    answers.set(text, await askLime((peer ??= startLime()), model, text, wholes[row].label));
    writeFileSync(kept, JSON.stringify([...answers]));
  }
  peer?.child.stdin.end();

  const meanFall = async (shortened) =>
    (await model.predict(shortened)).reduce((total, { scores }, row) => {
      const { label, scores: before } = wholes[row];
      return total + (100 * (before[label] - scores[label])) / texts.length;
    }, 0);
  const { result, seconds } = await timed(() => explain(model, texts));
  const theirs = texts.map((text) => answers.get(text));
  return {
    fall: {
      ours: await meanFall(result.map(({ words }, row) => withoutWords(texts[row], words.slice(0, 3)))),
      peer: await meanFall(theirs.map(({ without }) => without)),
    },
    time: { ours: seconds, peer: theirs.reduce((total, answer) => total + answer.seconds, 0) },
  };
}

export default async function explanations({ report, wanted }) {
  for (const [name, flags] of Object.entries(MODELS)) {
    for (const task of ['vitd', 'wnut']) {
      const examples = (await readExamples(dataPath('panel', task, 'test.csv'))).slice(0, TEXTS);
      const texts = examples
        .filter((_, row) => wanted(`${name}, ${task}, text ${row + 1}`))
        .map(({ text }) => text);
      if (texts.length === 0) continue;
      const folder = workPath(`explained-${name}-${task}`);
      if (!existsSync(folder))
        await covtinet(['train', dataPath('panel', task, 'small.csv'), '--out', folder, ...flags]);
      const { fall, time } = await compare(folder, texts);
      report({
        work: `${name}, ${task}, ${texts.length} texts: fall in probability`,
        unit: 'points',
        peerName: 'LIME',
        ...fall,
      });
      report({ work: '  processor time', unit: 's', peerName: 'LIME', ...time });
    }
  }
}
