import { InputError, sizeOf } from '@covtinet/core';
import { damaged, readRawTensors, type RawTensor } from '@covtinet/core/node';
import type { Weights } from '@covtinet/tensor';
import { z } from 'zod';
import { parseFile, requireFile, type Source } from './source.js';

type Shapes = ReadonlyMap<string, readonly number[]>;

const FILES = [
  'model.safetensors',
  'model.safetensors.index.json',
  'pytorch_model.bin',
  'pytorch_model.bin.index.json',
];
const indexSchema = z.object({ weight_map: z.record(z.string(), z.string()) });

/** Each writes a buffer's numbers to `out`. */
const WIDENERS: Record<string, (buffer: ArrayBuffer, out: Float32Array) => void> = {
  F64: (buffer, out) => out.set(new Float64Array(buffer)),
  BF16(buffer, out) {
    const [from, to] = [new Uint16Array(buffer), new Uint32Array(out.buffer)];
    for (let at = 0; at < from.length; at++) to[at] = from[at] << 16;
  },
  F16: (buffer, out) => out.set(new Float16Array(buffer)),
};

/**
 * Reads the `required` weights, and those of the `optional` that the checkpoint has, into shared memory.
 * Its names may lack `prefix`, and may call a norm's weight and bias gamma and beta.
 */
export async function readWeights(
  source: Source,
  prefix: string,
  required: Shapes,
  optional: Shapes,
): Promise<Weights> {
  const shapes = new Map([...optional, ...required]);
  const ourName = (theirs: string): string | undefined => {
    const name = theirs.replace(/\.gamma$/, '.weight').replace(/\.beta$/, '.bias');
    return [name, `${prefix}.${name}`].find((candidate) => shapes.has(candidate));
  };
  const wanted = (name: string): boolean => ourName(name) !== undefined;
  const first = requireFile(source, ...FILES);
  const files = first.endsWith('.json')
    ? await parseFile(
        source,
        first,
        (bytes) => new Set(Object.values(indexSchema.parse(JSON.parse(bytes.toString())).weight_map)),
      )
    : [first];

  const weights: Weights = {};
  for (const name of files) {
    const file = await source.path(requireFile(source, name));
    const tensors = name.endsWith('.safetensors')
      ? (await readRawTensors(file, { shared: true, wanted })).tensors
      : await (await import('./pytorch-file.js')).readPytorchFile(file, wanted);
    for (const [theirs, tensor] of tensors) {
      const shape = shapes.get(ourName(theirs)!)!;
      if (tensor.shape.join() !== shape.join()) {
        throw new InputError(
          'bad-model',
          `"${theirs}" has the shape [${tensor.shape.join(', ')}], but config.json makes it [${shape.join(', ')}].`,
          { file },
        );
      }
      weights[ourName(theirs)!] = { shape, data: numbersOf(tensor, theirs, file) };
      tensors.delete(theirs);
    }
  }
  const missing = [...required.keys()].filter((name) => !weights[name]);
  if (missing.length === 0) return weights;
  throw new InputError(
    'bad-model',
    `The checkpoint lacks ${missing.length} of the encoder's weights, such as "${missing[0]}".`,
    { file: source.name },
  );
}

function numbersOf(
  { dtype, shape, buffer, isTransposed }: RawTensor,
  name: string,
  file: string,
): Float32Array {
  const fresh = (): Float32Array => new Float32Array(new SharedArrayBuffer(4 * sizeOf(shape)));
  if (dtype !== 'F32' && !WIDENERS[dtype])
    throw new InputError('bad-model', `"${name}" holds ${dtype}, not floating-point numbers.`, { file });
  const data = dtype === 'F32' ? new Float32Array(buffer) : fresh();
  WIDENERS[dtype]?.(buffer, data);
  for (let at = 0; at < data.length; at++)
    if (!Number.isFinite(data[at])) throw damaged(file, `"${name}" holds NaN or infinity`);
  if (!isTransposed) return data;
  const [[rows, columns], upright] = [shape, fresh()];
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < columns; column++)
      upright[row * columns + column] = data[column * rows + row];
  return upright;
}
