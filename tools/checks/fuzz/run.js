// Gives damaged files to our parsers. Each must read its file or throw an InputError, soon and in little memory.
// Usage: run.js [--seed N] [--cases N] [--only REGEX]. It prints the faults, and exits with 1 if there are any.
import { InputError, Random } from '@covtinet/core';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import { mutate } from './mutate.js';
import { TARGETS } from './targets.js';

const option = (value) => ({ type: 'string', default: value });
const { values } = parseArgs({ options: { seed: option('1'), cases: option('1000'), only: option('') } });
/** A sound file takes well under a second. */
const HANG_MS = 30_000;
const MAX_BYTES = 1e9;

for (const [name, { prepare, share = 1 }] of Object.entries(TARGETS)) {
  if (!new RegExp(values.only).test(name)) continue;
  const folder = mkdtempSync(join(tmpdir(), 'covtinet-fuzz-'));
  const read = await prepare(folder);
  const files = readdirSync(folder, { recursive: true })
    .sort()
    .map((file) => join(folder, file))
    .filter((file) => statSync(file).isFile());
  const outcomes = { read: 0, refused: 0, faults: 0 };
  for (let index = 0; index < share * values.cases; index++) {
    const file = files[index % files.length];
    const [original, peak] = [readFileSync(file), process.resourceUsage().maxRSS];
    const fault = (what) => {
      console.log(`${name}, case ${index}, ${relative(folder, file)}: ${what}`);
      process.exitCode = 1;
      return 'faults';
    };
    writeFileSync(file, mutate(original, new Random(values.seed, name, index)));
    const start = Date.now();
    const watchdog = setTimeout(
      () => fault(`it hangs; see ${file}`) && process.kill(process.pid, 'SIGKILL'),
      HANG_MS,
    );
    const outcome = await read(file).then(
      () => 'read',
      (error) => (error.name === InputError.name ? 'refused' : fault(String(error.stack).slice(0, 600))),
    );
    clearTimeout(watchdog);
    if (Date.now() - start > HANG_MS) fault('it is slow');
    if (1024 * (process.resourceUsage().maxRSS - peak) > MAX_BYTES) fault('it takes over 1 GB');
    outcomes[outcome]++;
    writeFileSync(file, original);
  }
  console.log(`${name}: ${JSON.stringify(outcomes)}`);
  rmSync(folder, { recursive: true });
}
