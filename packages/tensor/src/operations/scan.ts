import { node, type Tensor } from '../tensor.js';

export interface Loop {
  /** Their values before the first step. */
  states: Tensor[];
  /** Each step gets one slice of each, along the first axis. */
  sequences: Tensor[];
  /** The same at every step. */
  shared: Tensor[];
  /** Whether to go from the last slice to the first. The outputs keep the order of the sequences. */
  reverse: boolean;
}

/** One step. It may use only what it is given, and constants. */
type Step = (states: Tensor[], slices: Tensor[], shared: Tensor[]) => { states: Tensor[]; outputs: Tensor[] };

/** Runs `step` along sequences, and stacks each of its outputs. It has no gradient. */
export function scan({ states, sequences, shared, reverse }: Loop, step: Step): Tensor[] {
  const standIns = (tensors: Tensor[], axis: number): Tensor[] =>
    tensors.map(({ shape }) => node({ type: 'placeholder' }, [], shape.slice(axis)));
  const given = [standIns(states, 0), standIns(sequences, 1), standIns(shared, 0)] as const;
  const result = step(...given);
  const body = {
    states: given[0],
    slices: given[1],
    shared: given[2],
    next: result.states,
    outputs: result.outputs,
  };
  const loop = node({ type: 'scan', reverse, body }, [...states, ...sequences, ...shared], []);
  return result.outputs.map(({ shape }, index) =>
    node({ type: 'scanOutput', index }, [loop], [sequences[0].shape[0], ...shape]),
  );
}
