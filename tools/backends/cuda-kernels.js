// Holds ONNX models to cuda-kernels.json, which tools/reference/cuda_kernels.py took from ONNX Runtime's registry.
import { fromBinary } from '@bufbuild/protobuf';
import { readFileSync } from 'node:fs';
import { ModelProtoSchema } from 'onnx-buf';

export const KERNELS = JSON.parse(readFileSync(new URL('cuda-kernels.json', import.meta.url), 'utf8'));

const TYPES = { 1: 'float', 6: 'int32', 7: 'int64', 9: 'bool' };
const RESULT_TYPES = {
  Shape: 'int64',
  ArgMax: 'int64',
  Greater: 'bool',
  Equal: 'bool',
  If: 'float',
  Loop: 'float',
};

function hasKernel(opType, given) {
  const { inputs, kernels = [] } = KERNELS.operators[opType] ?? {};
  // The last input of an operator may repeat. A type variable that a kernel does not name is free.
  const fits = (kernel, type, variable) =>
    (kernel[variable] ?? (/^[A-Z]/.test(variable) ? [type] : [variable])).includes(type);
  return kernels.some((kernel) =>
    given.every((type, at) => !type || fits(kernel, type, inputs[at] ?? inputs.at(-1))),
  );
}

/** Each use of an operator, such as `Gather(float,int32)` → whether CUDA has a kernel for it at the model's opset. */
export function cudaSupport(bytes) {
  const { graph, opsetImport } = fromBinary(ModelProtoSchema, bytes);
  const isOpset = opsetImport.every(
    ({ domain, version }) => domain === '' && Number(version) === KERNELS.opset,
  );
  const [types, uses] = [new Map(), new Map()];
  (function visit({ input, initializer, node }) {
    for (const { name, type } of input) types.set(name, TYPES[type.value.value.elemType] ?? 'other');
    for (const { name, dataType } of initializer) types.set(name, TYPES[dataType] ?? 'other');
    for (const { opType, input: names, output, attribute } of node) {
      const given = names.map((name) => types.get(name));
      uses.set(`${opType}(${given.slice(0, 5)})`, isOpset && hasKernel(opType, given));
      for (const { g } of attribute) if (g) visit(g);
      const result = opType === 'Cast' ? TYPES[attribute[0].i] : (RESULT_TYPES[opType] ?? given[0]);
      for (const name of output) types.set(name, result ?? 'other');
    }
  })(graph);
  return uses;
}
