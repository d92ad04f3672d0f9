import { join } from 'node:path';
import { PythonSession } from './python-session.js';

function required(name, meaning) {
  if (!process.env[name]) throw new Error(`Set ${name} to ${meaning}; see docs/development.md.`);
  return process.env[name];
}

/** A path inside the folder of real data sets. */
export const dataPath = (...parts) => join(required('COVTINET_DATA', 'the folder of data sets'), ...parts);

export const pythonPath = () =>
  required('COVTINET_PYTHON', 'the Python that tools/reference/set-up.sh installs');

let session;

function closeSession() {
  session?.close();
  session = undefined;
}

// A spec file keeps its session. A benchmark does not, as Python's memory would count against what it measures.
const isInSpec = 'afterAll' in globalThis;
if (isInSpec) globalThis.afterAll(closeSession);

/** Runs a script of tools/reference and returns the JSON that it prints. `input` goes to its stdin as JSON. */
export function runReference(script, args = [], input = null) {
  session ??= new PythonSession(pythonPath());
  let output;
  try {
    output = session.run(script, args.map(String), JSON.stringify(input));
  } finally {
    if (output === undefined || !isInSpec) closeSession();
  }
  return JSON.parse(output);
}
