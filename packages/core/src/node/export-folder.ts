import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { NamedArrays } from '../arrays.js';
import { checkOutput, writeAtomically } from './output.js';
import { writeSafetensors } from './safetensors.js';

/** Lists the other files, which is how a later export knows that it may replace them. */
const RECORD = 'covtinet-export.json';

/** Path within the folder → its content: bytes, text, the arrays of a `.safetensors` file, a function that writes it, or else JSON. */
export type ExportFiles = Record<string, Uint8Array | string | object>;

async function holdsOnlyAnExport(folder: string): Promise<boolean> {
  const { files } = JSON.parse(await readFile(join(folder, RECORD), 'utf8')) as { files: string[] };
  const ours = new Set([RECORD, '.DS_Store', ...files.map((file) => join(file))]);
  for (const name of await readdir(folder, { recursive: true })) {
    // Python leaves these beside the code that it imports.
    if (basename(dirname(name)) === '__pycache__') continue;
    if (!ours.has(name) && !(await stat(join(folder, name))).isDirectory()) return false;
  }
  return true;
}

/** Throws unless an export may be written at `folder`. */
export function checkExportOutput(folder: string, { force }: { force?: boolean } = {}): Promise<void> {
  return checkOutput(folder, { force, folder: true, isOurs: holdsOnlyAnExport });
}

/** Writes a folder for other programs to read, whole or not at all. */
export async function writeExport(
  folder: string,
  files: ExportFiles,
  rules?: { force?: boolean },
): Promise<void> {
  await checkExportOutput(folder, rules);
  await writeAtomically(folder, async (temporary) => {
    const listed: ExportFiles = { ...files, [RECORD]: { files: Object.keys(files) } };
    for (const [name, content] of Object.entries(listed)) {
      const path = join(temporary, name);
      await mkdir(dirname(path), { recursive: true });
      const isData = typeof content === 'string' || content instanceof Uint8Array;
      if (typeof content === 'function') await content(path);
      else if (name.endsWith('.safetensors'))
        await writeSafetensors(path, content as unknown as NamedArrays, { format: 'pt' });
      else await writeFile(path, isData ? content : `${JSON.stringify(content, null, 2)}\n`, { flush: true });
    }
  });
}
