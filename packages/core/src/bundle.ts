// A stored model as one file. Its numbers are little-endian:
//   "COVTINET" | format version (4 bytes) | CRC-32 of all the other bytes (4) | the file's length (8) | safetensors
// The safetensors metadata `models` lists the model and then its members, depth first. Array `a` of part `p` of the
// nth of them is the tensor `n/p/a`.
import { z } from 'zod';
import type { NamedArrays } from './arrays.js';
import { InputError } from './errors.js';
import { parseStored } from './options.js';
import { arrayAt, damaged, MAX_HEADER_BYTES, readLayout, safetensorsBytes } from './safetensors.js';
import {
  fitsLabels,
  FORMAT_VERSION,
  manifestSchema,
  MAX_MEMBERS,
  MAX_NESTING,
  partName,
  type StoredModel,
} from './stored-model.js';

/** The CRC-32 of the bytes that these pieces make, without a sign. */
export type Crc32 = (pieces: readonly Uint8Array[]) => number | Promise<number>;

const SIGNATURE = 'COVTINET';
const VERSION_AT = 8;
const CHECKSUM_AT = 12;
const LENGTH_AT = 16;
export const PREAMBLE_BYTES = 24;
const MAX_BUNDLE_BYTES = 2 ** 32 - 1;
/** Bundles began with this format. */
const FIRST_VERSION = 2;

const entriesSchema = z
  .array(
    z.object({
      manifest: manifestSchema.refine(fitsLabels, 'a list of numbers does not fit the labels'),
      parts: z.array(partName),
      members: z.int().min(0),
    }),
  )
  .max(MAX_MEMBERS + 1);
type Entry = z.output<typeof entriesSchema>[number];

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const withoutChecksum = (bytes: Uint8Array): Uint8Array[] => [
  bytes.subarray(0, CHECKSUM_AT),
  bytes.subarray(LENGTH_AT),
];
const depthFirst = (model: StoredModel): StoredModel[] => [
  model,
  ...(model.members ?? []).flatMap(depthFirst),
];

/** A bundle, in pieces that share the model's memory. */
export async function packBundle(model: StoredModel, crc32: Crc32): Promise<Uint8Array[]> {
  const tensors: NamedArrays = {};
  const entries = depthFirst(model).map(({ manifest, parts, members = [] }, index): Entry => {
    for (const [part, arrays] of Object.entries(parts))
      for (const [name, array] of Object.entries(arrays)) tensors[`${index}/${part}/${name}`] = array;
    // A bundle is made to be published, and the digest tells of the training texts.
    return {
      manifest: { ...manifest, digest: undefined },
      parts: Object.keys(parts),
      members: members.length,
    };
  });
  const body = safetensorsBytes(tensors, { models: JSON.stringify(entries) });
  const length = body.reduce((total, piece) => total + piece.length, PREAMBLE_BYTES);
  if (length > MAX_BUNDLE_BYTES || body[0].length > MAX_HEADER_BYTES)
    throw new InputError('too-large', 'A bundle holds under 4 GiB, with 100 MB of labels and settings.');

  const preamble = new Uint8Array(PREAMBLE_BYTES);
  const view = viewOf(preamble);
  preamble.set(new TextEncoder().encode(SIGNATURE));
  view.setUint32(VERSION_AT, FORMAT_VERSION, true);
  view.setBigUint64(LENGTH_AT, BigInt(length), true);
  view.setUint32(CHECKSUM_AT, await crc32([...withoutChecksum(preamble), ...body]), true);
  return [preamble, ...body];
}

export function startsAsBundle(bytes: Uint8Array): boolean {
  return String.fromCharCode(...bytes.subarray(0, SIGNATURE.length)) === SIGNATURE;
}

/** Refuses a file of `size` bytes if its first ones show that it cannot be opened. */
export function checkPreamble(bytes: Uint8Array, size: number, file: string): void {
  const refuse = (problem: string, remedy = 'Copy it again.'): InputError =>
    new InputError('bad-model', problem, { file, remedy });
  const start = String.fromCharCode(...bytes.subarray(0, SIGNATURE.length));
  if (!SIGNATURE.startsWith(start))
    throw refuse(
      `This is ${start.trimStart().startsWith('<') ? 'a web page, ' : ''}not a CovTiNet bundle.`,
      'Make one with "covtinet export MODEL --format bundle".',
    );
  if (size < PREAMBLE_BYTES) throw refuse(`This bundle is truncated: it has only ${size} bytes.`);
  const version = viewOf(bytes).getUint32(VERSION_AT, true);
  if (version > FORMAT_VERSION)
    throw refuse(
      `This bundle is newer than this program: its format is ${version}, and the latest known is ${FORMAT_VERSION}.`,
      'Upgrade CovTiNet.',
    );
  const length = Number(viewOf(bytes).getBigUint64(LENGTH_AT, true));
  if (version < FIRST_VERSION || length > MAX_BUNDLE_BYTES)
    throw refuse('This bundle was altered: no bundle begins as it does.');
  if (size < length) throw refuse(`This bundle is truncated: it has ${size} of its ${length} bytes.`);
  if (size > length)
    throw refuse(`This bundle was altered: it has ${size} bytes, and should have ${length}.`);
}

/** The model in a bundle. Its arrays are views of `bytes` where their alignment allows. Nothing in it is run. */
export async function unpackBundle(bytes: Uint8Array, crc32: Crc32, file: string): Promise<StoredModel> {
  checkPreamble(bytes, bytes.length, file);
  if (viewOf(bytes).getUint32(CHECKSUM_AT, true) !== (await crc32(withoutChecksum(bytes))))
    throw new InputError('bad-model', 'This bundle was altered: it does not match its checksum.', {
      file,
      remedy: 'Copy it again.',
    });
  const body = bytes.subarray(PREAMBLE_BYTES);
  if (body.length < 8) throw damaged(file, 'it holds no model');
  const copyOf = ({ start, length }: { start: number; length: number }): ArrayBuffer =>
    new Uint8Array(body.subarray(start, start + length)).buffer;
  const { places, metadata } = await readLayout(file, body.length, async (range) => copyOf(range));
  const entries = entriesIn(metadata.models, file);

  const tensors = new Map<string, [string, NamedArrays[string]][]>(
    entries.flatMap(({ parts }, index) => parts.map((part) => [`${index}/${part}`, []] as const)),
  );
  for (const place of places) {
    const [index, part, ...name] = place.name.split('/');
    const arrays = tensors.get(`${index}/${part}`);
    if (!arrays) throw damaged(file, `"${place.name}" belongs to no model`);
    const offset = body.byteOffset + place.start;
    const isAligned = offset % 4 === 0 || place.dtype === 'U8';
    const array = isAligned ? arrayAt(file, place, body.buffer, offset) : arrayAt(file, place, copyOf(place));
    arrays.push([name.join('/'), array]);
  }

  let next = 0;
  function take(nesting: number): StoredModel {
    if (nesting > MAX_NESTING)
      throw new InputError('too-large', `Ensembles may be nested ${MAX_NESTING} deep at most.`, { file });
    if (next === entries.length) throw damaged(file, 'a model is missing');
    const index = next++;
    const { manifest, parts, members } = entries[index];
    const arrays = parts.map((part) => [part, Object.fromEntries(tensors.get(`${index}/${part}`)!)]);
    const model: StoredModel = { manifest, parts: Object.fromEntries(arrays) };
    for (let member = 0; member < members; member++) (model.members ??= []).push(take(nesting + 1));
    return model;
  }
  const model = take(0);
  if (next < entries.length) throw damaged(file, 'it lists a model that is no member');
  return model;
}

function entriesIn(json: string, file: string): Entry[] {
  let entries: unknown;
  try {
    entries = JSON.parse(json);
  } catch {
    throw damaged(file, 'its list of models is not valid');
  }
  return parseStored(entriesSchema, entries, file);
}
