// torch.save writes a ZIP of a pickle and its storages. Before PyTorch 1.6 it wrote pickles, then the storages.
import { InputError, sizeOf } from '@covtinet/core';
import { damaged, ELEMENT_BYTES, explainFileError, readRange, type TensorPlace } from '@covtinet/core/node';
import { open, type FileHandle } from 'node:fs/promises';
import yauzl from 'yauzl';
import { z } from 'zod';
import type { Range } from './byte-file.js';
import { PickledTensor, Storage, Unpickler } from './unpickle.js';

/** The pickle of a legacy file's magic number. */
const LEGACY_START = Buffer.from('80028a0a6cfc9c46f9206aa850192e', 'hex');
/** A pickle holds only names and shapes, some 200 bytes a tensor. */
const MAX_PICKLE_BYTES = 2 ** 23;

type Contents = { root: unknown; ranges: Map<string, Range> };

const counts = z.array(z.int().min(0)).max(8);
const tensorSchema = z.object({
  storage: z.instanceof(Storage),
  offset: z.int().min(0),
  shape: counts,
  strides: counts,
});

/** Where the tensors that are `wanted` lie in a `pytorch_model.bin`. Nothing in it is run. */
export async function pytorchLayout(file: string, wanted: (name: string) => boolean): Promise<TensorPlace[]> {
  const handle = await open(file).catch((error: unknown) => Promise.reject(explainFileError(error, file)));
  try {
    const { size } = await handle.stat();
    const read = (range: Range): Promise<ArrayBuffer> => {
      if (range.start + range.length > size) throw damaged(file, 'it ends early');
      return readRange(handle, file, range);
    };
    const head = Buffer.from(await read({ start: 0, length: Math.min(size, MAX_PICKLE_BYTES) }));
    const { root, ranges } =
      head.toString('latin1', 0, 2) === 'PK'
        ? await zipContents(handle, file, read)
        : await legacyContents(head, file, read);
    const places: TensorPlace[] = [];
    for (const [name, value] of root as Map<string, unknown>) {
      if (!(value instanceof PickledTensor) || !wanted(name)) continue;
      const { storage, offset, shape, strides } = tensorSchema.parse(value);
      const [bytes, range] = [ELEMENT_BYTES[storage.dtype], ranges.get(storage.key)!];
      const span = 1 + shape.reduce((last, extent, axis) => last + (extent - 1) * strides[axis], 0);
      if (!(span === sizeOf(shape) && (offset + span) * bytes <= range.length))
        throw damaged(file, `"${name}" does not fit its storage`);
      const start = range.start + offset * bytes;
      if (start + span * bytes > size) throw damaged(file, 'it ends early');
      const isTransposed = shape.length === 2 && strides[0] === 1 && shape[0] > 1 && shape[1] > 1;
      places.push({ name, dtype: storage.dtype, shape, start, length: span * bytes, isTransposed });
    }
    return places;
  } catch (error) {
    throw error instanceof InputError ? error : damaged(file, 'it is not a PyTorch state_dict');
  } finally {
    await handle.close();
  }
}

type Read = (range: Range) => Promise<ArrayBuffer>;

async function zipContents(handle: FileHandle, file: string, read: Read): Promise<Contents> {
  const zip = await yauzl.fromFdPromise(handle.fd, { autoClose: false });
  const ranges = new Map<string, Range>();
  for await (const entry of zip.eachEntry()) {
    const name = /^[^/]+\/(?:data\/)?(.+)$/.exec(entry.fileName)?.[1];
    if (!name) continue;
    if (entry.compressionMethod !== 0 && /\/data[./]/.test(entry.fileName))
      throw damaged(file, 'it was compressed after it was saved');
    const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
    ranges.set(name, { start: fileDataStart, length: entry.compressedSize });
  }
  const pickle = ranges.get('data.pkl')!;
  if (pickle.length > MAX_PICKLE_BYTES) throw damaged(file, 'its list of tensors is too long');
  return { root: new Unpickler(new Uint8Array(await read(pickle)), file).next(), ranges };
}

async function legacyContents(head: Buffer, file: string, read: Read): Promise<Contents> {
  const skipped = head.subarray(0, LEGACY_START.length).equals(LEGACY_START) ? LEGACY_START.length : 0;
  const pickles = new Unpickler(head.subarray(skipped), file);
  // The format's version, facts about the machine, the tensors, and the order of their storages.
  const [, , root, keys] = [0, 1, 2, 3].map(() => pickles.next());
  const ranges = new Map<string, Range>();
  let position = skipped + pickles.position;
  for (const key of keys as string[]) {
    const count = Number(new DataView(await read({ start: position, length: 8 })).getBigUint64(0, true));
    ranges.set(key, { start: position + 8, length: count * ELEMENT_BYTES[pickles.storages.get(key)!.dtype] });
    position += 8 + ranges.get(key)!.length;
  }
  return { root, ranges };
}
