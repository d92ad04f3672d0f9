// With 5% of the panel's labels flipped: the share of them in the top 5% of `audit`, beside cleanlab. Times are of whole processes.
import { readExamples, writeRows } from '@covtinet/datasets';
import { dataPath } from '../../jest/references.js';
import { flipLabels } from '../insight/flip-labels.js';
import { cachedVectorsEnvironment, TASKS } from '../insight/panel.js';
import { covtinet, python, workPath } from '../measure.js';

const SEED = 1;

async function ours(file, flags, options) {
  const { stdout, seconds } = await covtinet(['audit', file, '--json', ...flags], options);
  const lines = stdout.trimEnd().split('\n');
  return { ranked: lines.map((line) => JSON.parse(line).row - 1), seconds };
}

async function cleanlab(file, features) {
  const { stdout, seconds } = await python('cleanlab_issues.py', [file, features]);
  return { ranked: JSON.parse(stdout), seconds };
}

export default async function audit({ report, threads, wanted }) {
  const ways = {
    default: (file, task) => ours(file, ['--threads', threads], { env: cachedVectorsEnvironment(task) }),
    'no encoder': (file) => ours(file, ['--threads', threads, '--encoder', 'none']),
    'cleanlab, words': (file) => cleanlab(file, 'words'),
    'cleanlab, n-grams': (file) => cleanlab(file, 'chars'),
  };
  for (const [way, run] of Object.entries(ways)) {
    const shares = [];
    for (const task of TASKS.filter((name) => wanted(`${way}: ${name}`))) {
      const { noisy, flipped } = flipLabels(await readExamples(dataPath('panel', task, 'large.csv')), SEED);
      const file = workPath(`flipped-${task}.csv`);
      await writeRows(file, [noisy], { force: true });
      const { ranked, seconds } = await run(file, task);
      shares.push(
        (100 * ranked.slice(0, flipped.size).filter((row) => flipped.has(row)).length) / flipped.size,
      );
      report({ work: `${way}: ${task}`, unit: '%', ours: shares.at(-1) });
      // The default's time would leave out the encoding.
      if (way !== 'default') report({ work: '  time', unit: 'seconds', ours: seconds });
    }
    if (shares.length === TASKS.length)
      report({ work: `${way}: mean`, unit: '%', ours: shares.reduce((a, b) => a + b) / shares.length });
  }
}
