import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import { InputError } from '@covtinet/core';
import {
  AttributeProto_AttributeType as AttributeType,
  ModelProtoSchema,
  TensorProto_DataType as DataType,
  type AttributeProtoSchema,
  type GraphProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';
import type { Device } from '../backend.js';
import { termsOf, type Dim, type Shape } from '../shape.js';
import type { Dtype, Value } from '../tensor.js';

const OPSET = 18n;
const IR_VERSION = 8n;
/** The domain of ONNX Runtime's own operators, which starts their names here. */
const EXTENSIONS = 'com.microsoft';

/** A protobuf message ends at 2 GiB, of which the nodes take a little. */
const MAX_CONSTANT_BYTES = 2.1e9;

export const DATA_TYPES = {
  float32: DataType.FLOAT,
  int32: DataType.INT32,
  int64: DataType.INT64,
  bool: DataType.BOOL,
};
const ARRAY_TYPES = [
  [Float32Array, DataType.FLOAT],
  [Int32Array, DataType.INT32],
  [BigInt64Array, DataType.INT64],
  [Int8Array, DataType.INT8],
  [Uint8Array, DataType.UINT8],
] as const;

type Constant = { data: Value['data'] | BigInt64Array | Int8Array | Uint8Array; shape: readonly number[] };

type Graph = MessageInitShape<typeof GraphProtoSchema>;
type Attributes = Record<
  string,
  number | number[] | string | { float: number } | { graph: () => Graph; name: string }
>;

/** Collects ONNX nodes. Values are known by name, and an operator with the same inputs is written once. */
export class GraphWriter {
  #nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  readonly #constants: MessageInitShape<typeof TensorProtoSchema>[] = [];
  readonly #inputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];
  #written = new Map<string, string[]>();
  /** Where each named extent can be read. */
  #extents = new Map<string, { input: string; axis: number }>();
  #names = 0;
  #bytes = 0;
  #hasExtensions = false;

  constructor(readonly device: Device = 'cpu') {}

  /** With no `shape`, it takes any. */
  input(shape: Shape | undefined, dtype: keyof typeof DATA_TYPES, name = this.#name('input')): string {
    this.#inputs.push(valueInfo(name, dtype, shape));
    return this.shaped(name, shape ?? []);
  }

  /** Says that the extents that `shape` names can be read from `value`. */
  shaped(value: string, shape: Shape): string {
    shape.forEach((dim, axis) => {
      if (typeof dim === 'string' && !this.#extents.has(dim)) this.#extents.set(dim, { input: value, axis });
    });
    return value;
  }

  constant({ data, shape }: Constant): string {
    const name = this.#name('constant');
    const [, dataType] = ARRAY_TYPES.find(([Type]) => data instanceof Type)!;
    if ((this.#bytes += data.byteLength) > MAX_CONSTANT_BYTES) {
      throw new InputError('too-large', 'This model does not fit in an ONNX file, which ends at 2 GiB.', {
        remedy: 'Add `int8`.',
      });
    }
    const rawData = new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
    this.#constants.push({ name, dims: shape.map(BigInt), dataType, rawData });
    return name;
  }

  scalar(value: number, dtype: Dtype = 'float32'): string {
    const data = dtype === 'int32' ? Int32Array.of(value) : Float32Array.of(value);
    return this.once(`${dtype} ${value}`, () => [this.constant({ data, shape: [] })])[0];
  }

  /** An int64 vector, which the graph computes if any of `dims` is symbolic. */
  integers(dims: Shape): string {
    if (dims.every((dim) => typeof dim === 'number')) {
      const write = (): string[] => [
        this.constant({ data: BigInt64Array.from(dims, BigInt), shape: [dims.length] }),
      ];
      return this.once(`int64 ${dims}`, write)[0];
    }
    const parts = dims.map((dim) => this.#extent(dim));
    return parts.length === 1 ? parts[0] : this.operator('Concat', parts, { axis: 0 });
  }

  operator(opType: string, inputs: string[], attributes: Attributes = {}): string {
    return this.operatorWithOutputs(1, opType, inputs, attributes)[0];
  }

  operatorWithOutputs(count: number, opType: string, input: string[], attributes: Attributes): string[] {
    return this.once(JSON.stringify([count, opType, input, attributes]), () => {
      const output = Array.from({ length: count }, () => this.#name(opType));
      const isExtension = opType.startsWith(`${EXTENSIONS}.`);
      this.#hasExtensions ||= isExtension;
      this.#nodes.push({
        name: output[0],
        ...(isExtension ? { domain: EXTENSIONS, opType: opType.slice(EXTENSIONS.length + 1) } : { opType }),
        input,
        output,
        attribute: Object.entries(attributes).map(attribute),
      });
      return output;
    });
  }

  /** A branch or the body of a scan, on float values. It may use what has been written outside it. */
  subgraph(
    inputs: number,
    write: (names: string[]) => string[],
    outputShapes: Shape[] = [],
  ): Attributes[string] {
    const names = Array.from({ length: inputs }, () => this.#name('slice'));
    return this.#nested(names, write, (name, _, output) =>
      valueInfo(name, 'float32', output === undefined ? undefined : outputShapes[output]),
    );
  }

  /** Runs `write` `count` times. It gives the next float `states`, then any values to stack; so does the loop. */
  loop(count: string, states: string[], write: (turn: string, states: string[]) => string[]): string[] {
    const [turn, goOn] = [this.#name('turn'), this.#name('goOn')];
    let outputs = 0;
    const body = this.#nested(
      [turn, goOn, ...states.map(() => this.#name('state'))],
      (names) => {
        const results = write(turn, names.slice(2));
        outputs = results.length;
        return [goOn, ...results];
      },
      (name, source) =>
        source === turn
          ? valueInfo(name, 'int64', [])
          : source === goOn
            ? valueInfo(name, 'bool', [])
            : valueInfo(name, 'float32'),
    );
    return this.operatorWithOutputs(outputs, 'Loop', [count, '', ...states], { body });
  }

  #nested(
    names: string[],
    write: (names: string[]) => string[],
    describe: (
      name: string,
      source: string,
      output?: number,
    ) => MessageInitShape<typeof ValueInfoProtoSchema>,
  ): Attributes[string] {
    const outer = [this.#nodes, this.#written, this.#extents] as const;
    [this.#nodes, this.#written, this.#extents] = [[], new Map(this.#written), new Map(this.#extents)];
    const values = write(names);
    // An output needs a node of its own in the body, and a copy to make one is dear in a loop.
    const unclaimed = new Set(this.#nodes.flatMap((node) => node.output ?? []));
    const output = values.map((value, index) =>
      describe(unclaimed.delete(value) ? value : this.#output(value), value, index),
    );
    const [node, name, input] = [
      this.#nodes,
      this.#name('body'),
      names.map((value) => describe(value, value)),
    ];
    [this.#nodes, this.#written, this.#extents] = outer;
    return { name, graph: () => ({ name, node, input, output }) };
  }

  #output(value: string, name = this.#name('output')): string {
    this.#nodes.push({ name, opType: 'Identity', input: [value], output: [name] });
    return name;
  }

  /** The serialised model, and the names of its outputs. */
  finish(outputs: { value: string; dtype: Dtype; name?: string; shape?: Shape }[]): {
    model: Uint8Array;
    outputNames: string[];
  } {
    const outputNames = outputs.map(({ value, name }) => this.#output(value, name));
    const model = create(ModelProtoSchema, {
      irVersion: IR_VERSION,
      opsetImport: [
        { version: OPSET },
        ...(this.#hasExtensions ? [{ domain: EXTENSIONS, version: 1n }] : []),
      ],
      graph: {
        name: 'covtinet',
        node: this.#nodes,
        initializer: this.#constants,
        input: this.#inputs,
        output: outputs.map(({ dtype, shape }, index) => valueInfo(outputNames[index], dtype, shape)),
      },
    });
    return { model: toBinary(ModelProtoSchema, model), outputNames };
  }

  #extent(dim: Dim): string {
    const terms = termsOf(dim).map(({ coefficient, names }) => {
      const factors = names.map((name) => {
        const source = this.#extents.get(name);
        if (!source) throw new TypeError(`No input has the extent "${name}".`);
        return this.operator('Shape', [source.input], { start: source.axis, end: source.axis + 1 });
      });
      if (coefficient !== 1 || names.length === 0) factors.push(this.integers([coefficient]));
      return factors.reduce((a, b) => this.operator('Mul', [a, b]));
    });
    return terms.reduce((a, b) => this.operator('Add', [a, b]));
  }

  /** Writes the same thing only once. */
  once(key: string, write: () => string[]): string[] {
    return this.#written.getOrInsertComputed(key, write);
  }

  #name(kind: string): string {
    return `${kind}_${this.#names++}`;
  }
}

function attribute([name, value]: [string, Attributes[string]]): MessageInitShape<
  typeof AttributeProtoSchema
> {
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: BigInt(value) };
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
  if (typeof value === 'string')
    return { name, type: AttributeType.STRING, s: new TextEncoder().encode(value) };
  if ('graph' in value) return { name, type: AttributeType.GRAPH, g: value.graph() };
  return { name, type: AttributeType.FLOAT, f: value.float };
}

function valueInfo(
  name: string,
  dtype: keyof typeof DATA_TYPES,
  shape?: Shape,
): MessageInitShape<typeof ValueInfoProtoSchema> {
  const dim = shape?.map((extent) =>
    typeof extent === 'number'
      ? { value: { case: 'dimValue' as const, value: BigInt(extent) } }
      : { value: { case: 'dimParam' as const, value: extent } },
  );
  return {
    name,
    type: { value: { case: 'tensorType', value: { elemType: DATA_TYPES[dtype], shape: dim && { dim } } } },
  };
}
