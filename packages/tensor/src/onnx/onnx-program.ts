import ort from 'onnxruntime-node';
import type { Program } from '../backend.js';
import { bindLeaves } from '../bind-leaves.js';
import type { Tensor, Value, Weights } from '../tensor.js';
import { emit } from './emit.js';

const LOG_FATAL_ONLY = 4;

/** The `fixed` weights are compiled in. Each run reads the `changing` ones where they lie. */
export async function onnxProgram(
  outputs: readonly Tensor[],
  { fixed, changing, int8, threads }: { fixed: Weights; changing: Weights; int8?: boolean; threads: number },
): Promise<Program> {
  const { model, leaves, inputNames, outputNames } = emit(outputs, { fixed, int8 });
  const weights = { ...fixed, ...changing };
  const session = await ort.InferenceSession.create(model, {
    intraOpNumThreads: threads,
    // Shapes change with every batch, so a remembered layout only costs memory.
    enableMemPattern: false,
    logSeverityLevel: LOG_FATAL_ONLY,
  });
  return {
    async run(feeds, seed) {
      const values = bindLeaves(leaves, feeds, weights, seed);
      const results = await session.run(
        Object.fromEntries(
          values.map(({ data, shape }, index) => [
            inputNames[index],
            new ort.Tensor(data as Float32Array, shape),
          ]),
        ),
      );
      return outputNames.map((name) => ({ data: results[name].data, shape: results[name].dims }) as Value);
    },
    dispose: () => session.release(),
  };
}
