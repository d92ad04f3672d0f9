import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { InputsOf, OutputOf, StepKind } from '../steps/index.js';
import { readJson, type Engine, type Source } from '../steps/step.js';
import { hashOf } from './hashes.js';
import { RECORD, type Executor, type StepRecord } from './job.js';

export type Done<Kind extends StepKind> = StepRecord<OutputOf<Kind>> & { source: Source };

/** Does each step once: its folder is named by its inputs and the code's version. */
export class StepCache {
  /** The titles of the steps that had to be done. */
  readonly performed: string[] = [];
  readonly #asked = new Map<string, Promise<Done<StepKind>>>();

  constructor(
    private readonly folder: string,
    private readonly setting: { code: string; engine: Engine; executor: Executor },
  ) {}

  run<Kind extends StepKind>(title: string, kind: Kind, inputs: InputsOf<Kind>): Promise<Done<Kind>> {
    const { code, engine, executor } = this.setting;
    const hash = hashOf([code, kind, inputs]);
    const source = { path: join(this.folder, hash), hash };
    const obtain = async (): Promise<Done<StepKind>> => {
      if (!existsSync(source.path)) {
        await executor.execute({ title, kind, inputs, folder: source.path, code, engine });
        this.performed.push(title);
      }
      return { ...(await readJson<StepRecord<OutputOf<StepKind>>>(source, RECORD)), source };
    };
    if (!this.#asked.has(hash)) this.#asked.set(hash, obtain());
    return this.#asked.get(hash) as Promise<Done<Kind>>;
  }
}
