import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

function required(name, meaning) {
  if (!process.env[name]) throw new Error(`Set ${name} to ${meaning}; see docs/development.md.`);
  return process.env[name];
}

/** A path inside the folder of real data sets. */
export const dataPath = (...parts) => join(required('COVTINET_DATA', 'the folder of data sets'), ...parts);

export const pythonPath = () =>
  required('COVTINET_PYTHON', 'the Python that tools/reference/set-up.sh installs');

/** Runs a script of tools/reference and returns the JSON that it prints. `input` goes to its stdin as JSON. */
export function runReference(script, args = [], input = null) {
  const path = fileURLToPath(new URL(`../reference/${script}`, import.meta.url));
  const output = execFileSync(pythonPath(), [path, ...args.map(String)], {
    input: JSON.stringify(input),
    encoding: 'utf8',
    // What a script says on the side is shown only if it fails.
    stdio: 'pipe',
    maxBuffer: 2 ** 30,
  });
  return JSON.parse(output);
}
