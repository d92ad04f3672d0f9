import { inOrder, widthOf, type Tensor } from '../tensor.js';
import { DATA_TYPES, type GraphWriter } from './graph-writer.js';
import type { Lowering } from './lowering.js';

/** ONNX orders the gates i, o, f, g. */
const GATE_ORDER = [0, 3, 1, 2];

type Write = (graph: GraphWriter, inputs: string[], tensor: Tensor) => string;

/** Gives the names of the stacked outputs, with a space between them. */
export function scanLowering(write: Write): Lowering<'scan'> {
  return (graph, inputs, { body, reverse }) => {
    const stepped = [...body.states, ...body.slices];
    const results = [...body.next, ...body.outputs];
    const step = graph.subgraph(
      stepped.length,
      (own) => {
        const given = [...own, ...inputs.slice(own.length)];
        const names = new Map([...stepped, ...body.shared].map((tensor, index) => [tensor, given[index]]));
        for (const tensor of inOrder(results))
          if (!names.has(tensor))
            names.set(
              tensor,
              write(
                graph,
                tensor.inputs.map((input) => names.get(input)!),
                tensor,
              ),
            );
        return results.map((tensor) => names.get(tensor)!);
      },
      results.map(({ shape }) => shape),
    );
    const outputs = graph.operatorWithOutputs(results.length, 'Scan', inputs.slice(0, stepped.length), {
      body: step,
      num_scan_inputs: body.slices.length,
      scan_input_directions: body.slices.map(() => Number(reverse)),
      scan_output_directions: body.outputs.map(() => Number(reverse)),
    });
    return outputs.slice(body.next.length).join(' ');
  };
}

export const lowerLstm: Lowering<'lstm'> = (graph, [x, mask, ...weights], { reverse }, tensor) => {
  const units = widthOf(tensor);
  const rows = Int32Array.from(
    { length: 4 * units },
    (_, row) => GATE_ORDER[Math.floor(row / units)] * units + (row % units),
  );
  const [order] = graph.once(`gates of ${units}`, () => [
    graph.constant({ data: rows, shape: [1, rows.length] }),
  ]);
  const [input, recurrent, bias] = weights.map((weight) => graph.operator('Gather', [weight, order]));
  const biases = graph.operator('Pad', [bias, graph.integers([0, 0, 0, 4 * units])]);
  const counts = graph.operator('ReduceSum', [mask, graph.integers([1])], { keepdims: 0 });
  const lengths = graph.operator('Cast', [counts], { to: DATA_TYPES.int32 });
  const states = graph.operator('LSTM', [x, input, recurrent, biases, lengths], {
    hidden_size: units,
    direction: reverse ? 'reverse' : 'forward',
  });
  return graph.operator('Squeeze', [states, graph.integers([1])]);
};
