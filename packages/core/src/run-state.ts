import type { NamedArrays } from './arrays.js';

/** Where an unfinished run keeps, by name, what it needs to continue. */
export interface RunState {
  read<Facts>(name: string): Promise<{ arrays: NamedArrays; facts: Facts } | undefined>;
  write(name: string, arrays: NamedArrays, facts?: unknown): Promise<void>;
}

/** The share of a run's state that belongs to one of its jobs. */
export function stateOf(job: string, state?: RunState): RunState | undefined {
  return (
    state && {
      read: (name) => state.read(`${job}-${name}`),
      write: (name, arrays, facts) => state.write(`${job}-${name}`, arrays, facts),
    }
  );
}
