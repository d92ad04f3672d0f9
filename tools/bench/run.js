// Runs the named suites (all by default) and prints each measurement beside its peer's.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';

const suites = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.js$/, ''));
const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', default: '' },
    threads: { type: 'string', default: '2' },
    backend: { type: 'string', default: 'onnx' },
    device: { type: 'string', default: 'auto' },
  },
});
const unknown = positionals.find((name) => !suites.includes(name));
if (unknown) throw new Error(`There is no suite "${unknown}". The suites are: ${suites.join(', ')}.`);

const round = (value) => Number(value.toPrecision(4));

/** Prints one row. For time and memory, the ratio is the peer's figure over ours: above 1 is a win. */
function report({ work, unit, ours, peer, peerName }) {
  const ratio = ['s', 'ms', 'MB'].includes(unit) ? `   ${(peer / ours).toFixed(2)}×` : '';
  const versus = peer === undefined ? '' : `   ${peerName} ${round(peer)} ${unit}${ratio}`;
  console.log(`${work.padEnd(64)} ${round(ours)} ${unit}${versus}`);
}

console.log(`${cpus()[0].model}, ${values.threads} threads, Node ${process.versions.node}`);
for (const name of positionals.length > 0 ? positionals : suites) {
  console.log(`\n${name}`);
  const { default: suite } = await import(`./suites/${name}.js`);
  await suite({
    report,
    threads: Number(values.threads),
    engine: { backend: values.backend, device: values.device },
    wanted: (work) => new RegExp(values.only).test(work),
  });
}
