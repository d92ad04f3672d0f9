// Ours, as few_shot_peers.py times its peers. Usage: time-few-shot.js TRAIN TEST OUT OPTIONS
import { load, trainFiles } from '@covtinet/classify';
import { readExamples } from '@covtinet/datasets';
import { folderBytes } from '../measure.js';

const [trainFile, testFile, out, json] = process.argv.slice(2);
const options = JSON.parse(json);

async function timed(work) {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return [result, (user + system) / 1e6];
}

const [, training] = await timed(() => trainFiles(trainFile, out, { ...options, force: true }));
const test = await readExamples(testFile);
await using model = await load(out, { threads: options.threads });
const [answers, prediction] = await timed(() => model.predict(test.map(({ text }) => text)));
const accuracy = answers.filter(({ label }, row) => label === test[row].label).length / test.length;
console.log(JSON.stringify({ accuracy, training, prediction, bytes: folderBytes(out) }));
