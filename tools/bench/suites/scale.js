// Every command and entry point at three sizes, each ten times the last, beside its peer where it has one.
import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { launcher } from '../../jest/command-line.js';
import { freePort, startRedis } from '../../jest/servers.js';
import { covtinet, node, python } from '../measure.js';
import { CALLS } from '../scale/calls.js';
import { COMMANDS } from '../scale/commands.js';
import { DATA, inputsOf } from '../scale/inputs.js';

/** Times `run` with one worker, whose memory is not counted. */
async function withWorker(args, options) {
  const port = await freePort();
  const [redis, url] = [await startRedis(port, 'bench', options.cwd), `redis://:bench@127.0.0.1:${port}`];
  const worker = spawn(process.execPath, [launcher, 'worker', '--redis', url], { stdio: 'ignore' });
  try {
    return await covtinet([...args, '--redis', url], options);
  } finally {
    for (const child of [worker, redis]) child.kill('SIGKILL');
  }
}

/** A command is timed as a whole process, and a call by itself. Memory is always the process's. */
const KINDS = {
  covtinet: {
    cases: COMMANDS,
    peerKind: 'command',
    ours(_, { line, hasWorker }, options) {
      const words = JSON.parse(readFileSync(join(options.cwd, 'words.json'), 'utf8'));
      const args = line.split(' ').map((word) => words['ABC'.indexOf(word)] ?? word);
      const isThreaded =
        /^(quickstart|train|adapt|encode|evaluate|predict|explain|audit|suggest|shrink|embed|opinion|run) /.test(
          line,
        );
      if (isThreaded) args.push('--threads', options.env.OMP_NUM_THREADS);
      return (hasWorker ? withWorker : covtinet)(args, options);
    },
    seconds: ({ seconds }) => seconds,
  },
  library: {
    cases: CALLS,
    peerKind: 'call',
    ours: (name, _, options) => node('tools/bench/scale/calls.js', [name], options),
    seconds: ({ stdout }) => Number(stdout),
  },
};

function clearOutputs(folder) {
  for (const name of readdirSync(folder))
    if (name.startsWith('out')) rmSync(join(folder, name), { recursive: true });
}

export default async function scale({ report, threads, wanted }) {
  const sizes = Object.entries(DATA).flatMap(([data, { usual }]) =>
    [usual / 10, usual, usual * 10].map((count) => ({ data, count, isSmall: count < usual })),
  );
  for (const [kind, { cases, peerKind, ours, seconds }] of Object.entries(KINDS)) {
    for (const [name, entry] of Object.entries(cases)) {
      for (const { data, count, isSmall } of entry.once ? sizes.slice(0, 1) : sizes) {
        const work = `${kind} ${name}: ${count} ${data}`;
        if (!wanted(work)) continue;
        const options = { cwd: await inputsOf(data, count), env: { OMP_NUM_THREADS: threads } };
        clearOutputs(options.cwd);
        const own = await ours(name, entry, options);
        clearOutputs(options.cwd);
        if (entry.needs && !existsSync(join(options.cwd, 'svm.pickle')))
          await python('scale_peers.py', [peerKind, entry.needs], options);
        const hasPeer = entry.peer && (isSmall || !entry.isPeerSlow);
        const peer = hasPeer ? await python('scale_peers.py', [peerKind, entry.peer], options) : undefined;
        report({ work, unit: 's', ours: seconds(own), peer: peer && seconds(peer), peerName: 'Python' });
        report({ work, unit: 'MB', ours: own.megabytes, peer: peer?.megabytes, peerName: 'Python' });
      }
    }
  }
}
