import { InputError } from '@covtinet/core';
import pickleparser from 'pickleparser';

const STORAGE_TYPES = new Map([
  ['FloatStorage', 'F32'],
  ['HalfStorage', 'F16'],
  ['BFloat16Storage', 'BF16'],
  ['DoubleStorage', 'F64'],
  ['LongStorage', 'I64'],
  ['IntStorage', 'I32'],
  ['ByteStorage', 'U8'],
  ['BoolStorage', 'BOOL'],
]);

/** A run of numbers that the file keeps under `key`. */
export class Storage {
  constructor(
    readonly dtype: string,
    readonly key: string,
  ) {}
}

/** A view of a storage. Offset and strides count elements. */
export class PickledTensor {
  constructor(
    readonly storage: Storage,
    readonly offset: number,
    readonly shape: number[],
    readonly strides: number[],
  ) {}
}

/** All that a pickle may call. Each only builds data. */
const callables = (): Map<string, unknown> =>
  new Map<string, unknown>([
    ['collections.OrderedDict', (entries: [unknown, unknown][] = []) => new Map(entries)],
    [
      'torch._utils._rebuild_tensor_v2',
      (...parts: ConstructorParameters<typeof PickledTensor>) => new PickledTensor(...parts),
    ],
    ['torch._utils._rebuild_parameter', (tensor: PickledTensor) => tensor],
    ...[...STORAGE_TYPES].map(([name, dtype]): [string, unknown] => [`torch.${name}`, dtype]),
  ]);

type Callable = (...parts: unknown[]) => unknown;

/** Reads pickles one after another. `storages` gathers those that they refer to. */
export class Unpickler {
  readonly storages = new Map<string, Storage>();
  readonly #reader;
  readonly #parser;

  constructor(bytes: Uint8Array, file: string) {
    this.#reader = new (class extends pickleparser.BufferReader {
      // A negative length would make the parser loop for ever.
      override skip(length: number): void {
        if (length < 0) throw new RangeError('A length is negative.');
        super.skip(length);
      }

      // The library would print a warning on a huge length, and go on.
      override uint64(): number {
        const length = this.uint32();
        if (this.uint32() !== 0) throw new RangeError('A length is over 4 GiB.');
        return length;
      }
    })(bytes);
    const allowed = callables();
    const resolveName = (module: string, name: string): Callable => {
      // The parser's types allow only functions, but a storage's type is never called, and is a plain value here.
      if (allowed.has(`${module}.${name}`)) return allowed.get(`${module}.${name}`) as Callable;
      throw new InputError(
        'bad-model',
        `This pickle names ${JSON.stringify(`${module}.${name}`.slice(0, 80))}, which is not part of a tensor, so it is not read.`,
        {
          file,
          remedy: "Use the model's safetensors weights, or a plain state_dict.",
        },
      );
    };
    const resolveStorage = ([, dtype, key]: string): Storage =>
      this.storages.set(key, new Storage(dtype, key)).get(key)!;
    this.#parser = new pickleparser.Parser({
      nameResolver: { resolve: resolveName },
      persistentResolver: { resolve: resolveStorage },
      unpicklingTypeOfDictionary: 'Map',
    });
  }

  get position(): number {
    return this.#reader.position;
  }

  next(): unknown {
    return this.#parser.read(this.#reader);
  }
}
