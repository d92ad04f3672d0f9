import { execFileSync, spawn } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const referencePath = (script) => fileURLToPath(new URL(`../reference/${script}`, import.meta.url));

/** One Python that runs many scripts of tools/reference, since its imports take longer than most of them do. */
export class PythonSession {
  #folder = mkdtempSync(join(tmpdir(), 'covtinet-python-'));
  #path = (name) => join(this.#folder, name);
  #python;
  /** A named pipe, which unlike a child's own can be read synchronously. It ends if Python does. */
  #finished;

  constructor(python) {
    execFileSync('mkfifo', [this.#path('finished')]);
    const writer = openSync(this.#path('finished'), 'r+');
    const log = openSync(this.#path('log'), 'w');
    this.#finished = openSync(this.#path('finished'), 'r');
    this.#python = spawn(python, [referencePath('serve.py'), this.#folder], {
      stdio: ['pipe', log, log, writer],
      env: {
        ...process.env,
        // Without cached bytecode, each import of Transformers takes several times as long.
        PYTHONDONTWRITEBYTECODE: '',
        // Specs run side by side, and OpenMP's threads spin while they wait for a core.
        OMP_NUM_THREADS: '1',
      },
    });
    this.#python.on('error', () => undefined);
    this.#python.stdin.on('error', () => undefined);
    closeSync(writer);
    closeSync(log);
  }

  /** Returns what the script prints. What it says on the side is shown only if it fails, which ends the session. */
  run(script, args, input) {
    writeFileSync(this.#path('input'), input);
    this.#python.stdin.write(`${JSON.stringify([referencePath(script), ...args])}\n`);
    if (readSync(this.#finished, Buffer.alloc(1)) === 0)
      throw new Error(
        `${this.#python.spawnfile} did not finish ${script}.\n${readFileSync(this.#path('log'))}`,
      );
    return readFileSync(this.#path('output'), 'utf8');
  }

  close() {
    this.#python.kill();
    closeSync(this.#finished);
    rmSync(this.#folder, { recursive: true });
  }
}
