import { node, python } from '../measure.js';

/** `mode` is train or predict, and `job` is the file that `writeJob` wrote. */
export async function besidePyTorch(name, job, mode, { report, threads }) {
  const args = [mode, job, threads];
  const ours = await node('tools/bench/classifier/time-ours.js', args);
  const peer = await python('covtinet_speed.py', args);
  const [{ seconds }, theirs] = [JSON.parse(ours.stdout), JSON.parse(peer.stdout)];
  report({
    work: `${name}: ${mode === 'train' ? 'training step' : 'prediction from raw text'}`,
    unit: 'ms',
    ours: 1000 * seconds,
    peer: 1000 * theirs.seconds,
    peerName: theirs.name,
  });
  const peerName = `PyTorch (${Math.round(theirs.library)} MB on import)`;
  report({
    work: `${name}: peak memory to ${mode}`,
    unit: 'MB',
    ours: ours.megabytes,
    peer: peer.megabytes,
    peerName,
  });
}
