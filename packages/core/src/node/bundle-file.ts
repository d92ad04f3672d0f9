import { open, writeFile, type FileHandle } from 'node:fs/promises';
import { checkPreamble, packBundle, PREAMBLE_BYTES, startsAsBundle, unpackBundle } from '../bundle.js';
import type { StoredModel } from '../stored-model.js';
import { crcOf } from './checksum.js';
import { explainFileError } from './file-errors.js';
import { checkOutput, writeAtomically, type OutputRules } from './output.js';
import { readRange } from './safetensors.js';

type BundleOutputRules = Pick<OutputRules, 'force' | 'inputs'>;

async function preambleOf(handle: FileHandle): Promise<Uint8Array> {
  const { buffer, bytesRead } = await handle.read(new Uint8Array(PREAMBLE_BYTES), 0, PREAMBLE_BYTES, 0);
  return buffer.subarray(0, bytesRead);
}

async function isBundle(file: string): Promise<boolean> {
  await using handle = await open(file);
  return startsAsBundle(await preambleOf(handle));
}

/** Any model as the bytes of one file. */
export async function bundleBytes(model: StoredModel): Promise<Uint8Array> {
  return Buffer.concat(await packBundle(model, crcOf));
}

/** Throws unless a bundle may be written at `file`. `force` replaces only another bundle. */
export function checkBundleOutput(file: string, rules: BundleOutputRules = {}): Promise<void> {
  return checkOutput(file, { ...rules, isOurs: isBundle });
}

export async function writeBundle(
  file: string,
  model: StoredModel,
  rules?: BundleOutputRules,
): Promise<void> {
  await checkBundleOutput(file, rules);
  const pieces = await packBundle(model, crcOf);
  await writeAtomically(file, (temporary) => writeFile(temporary, pieces, { flush: true }));
}

/** Reads a bundle into memory that worker threads can share. */
export async function readBundle(file: string): Promise<StoredModel> {
  try {
    await using handle = await open(file);
    const { size } = await handle.stat();
    checkPreamble(await preambleOf(handle), size, file);
    const buffer = await readRange(handle, file, { start: 0, length: size }, true);
    return await unpackBundle(new Uint8Array(buffer), crcOf, file);
  } catch (error) {
    throw explainFileError(error, file);
  }
}
