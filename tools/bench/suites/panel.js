// `train` with no flags: on the panel's six tasks at two sizes, with and without the hub, on whole sets, and on CLINC150.
import { readExamples } from '@covtinet/datasets';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dataPath } from '../../jest/references.js';
import { covtinet, folderBytes, workPath } from '../measure.js';

const TASKS = ['bemoc', 'vitd', 'sib200', 'wnut', 'banking77', 'sentiment140'];
const WHOLE_SETS = {
  'Covid news': ['bengali/covid-news', 'train.csv', 'test.csv'],
  VITD: ['bengali/vitd-violence', 'train.csv', 'test.csv'],
  BEmoC: ['bengali/bemoc-emotion', 'train.tsv.gz', 'test.tsv'],
  WNUT: ['english/wnut2020', 'train.tsv', 'test.tsv'],
};
const SHOTS = 10;

const mean = (values) => values.reduce((a, b) => a + b) / values.length;

async function trainAndTest(train, tests, { flags = [], env, scoring = [] } = {}) {
  const out = workPath(`panel-model-${process.pid}`);
  const training = await covtinet(['train', train, '--out', out, '--force', '--json', ...flags], { env });
  const {
    kind,
    training: { members = [kind], encoder },
  } = JSON.parse(training.stdout);
  const scores = JSON.parse((await covtinet(['evaluate', out, ...tests, '--json', ...scoring])).stdout);
  return {
    ...scores,
    seconds: training.seconds,
    megabytes: folderBytes(out) / 1e6,
    kept: encoder ?? members.join(' + '),
  };
}

function reportRun(report, work, { accuracy, macroF1, calibrationError, seconds, megabytes, kept }) {
  report({ work: `${work} (${kept})`, unit: '%', ours: 100 * accuracy });
  report({ work: '  macro-F1', unit: '%', ours: 100 * macroF1 });
  report({ work: '  calibration error', unit: '', ours: calibrationError });
  report({ work: '  training', unit: 's', ours: seconds });
  report({ work: '  saved', unit: 'MB', ours: megabytes });
}

async function clinc(report) {
  const inSet = (name) => dataPath('english/clinc150', `${name}.csv.gz`);
  const intents = Map.groupBy(await readExamples(inSet('train')), ({ label }) => label);
  const shots = [...intents.values()].flatMap((examples) => examples.slice(0, SHOTS));
  writeFileSync(workPath('clinc.jsonl'), shots.map((example) => `${JSON.stringify(example)}\n`).join(''));
  const run = await trainAndTest(workPath('clinc.jsonl'), ['test', 'oos-test'].map(inSet), {
    scoring: ['--abstain', 0.1],
  });
  reportRun(report, 'CLINC150, 10-shot, in scope', run);
  for (const scope of ['inScope', 'outOfScope']) {
    const { declined, examples } = run.abstention[scope];
    report({ work: `  declined, ${scope}`, unit: '%', ours: (100 * declined) / examples });
  }
}

export default async function panel({ report, wanted }) {
  mkdirSync(workPath('empty-hub'), { recursive: true });
  const ways = {
    default: {},
    'no hub': { env: { HF_HUB_OFFLINE: '1', HF_HUB_CACHE: workPath('empty-hub') } },
    svm: { flags: ['--model', 'svm'] },
    covtinet: { flags: ['--model', 'covtinet'] },
  };
  for (const [way, options] of Object.entries(ways)) {
    for (const size of ['small', 'large']) {
      const runs = [];
      for (const task of TASKS.filter((name) => wanted(`${way}, ${size}: ${name}`))) {
        runs.push(
          await trainAndTest(
            dataPath('panel', task, `${size}.csv`),
            [dataPath('panel', task, 'test.csv')],
            options,
          ),
        );
        reportRun(report, `${way}, ${size}: ${task}`, runs.at(-1));
      }
      if (runs.length < TASKS.length) continue;
      report({
        work: `${way}, ${size}: mean accuracy`,
        unit: '%',
        ours: 100 * mean(runs.map(({ accuracy }) => accuracy)),
      });
      report({
        work: `${way}, ${size}: mean calibration error`,
        unit: '',
        ours: mean(runs.map((run) => run.calibrationError)),
      });
    }
  }
  for (const [name, [set, train, test]] of Object.entries(WHOLE_SETS)) {
    if (wanted(`whole: ${name}`))
      reportRun(report, `whole: ${name}`, await trainAndTest(dataPath(set, train), [dataPath(set, test)]));
  }
  if (wanted('CLINC150')) await clinc(report);
}
