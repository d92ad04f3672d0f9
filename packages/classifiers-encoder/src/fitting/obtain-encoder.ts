import { InputError, type RunControl } from '@covtinet/core';
import { chooseEncoders, packEncoder, type PackedEncoder } from '@covtinet/transformer-finetune';
import { affordable, type Workload } from './plan.js';

/** Enough to show which scripts the data has. */
const SAMPLED_TEXTS = 20_000;

/** The encoder that is named, or else the best one for these texts that the budget allows and can be had. Its weights are floats. */
export async function obtainEncoder(
  named: string | undefined,
  texts: string[],
  job: Workload,
  control: RunControl,
): Promise<PackedEncoder> {
  const pack = (reference: string): Promise<PackedEncoder> =>
    packEncoder(
      reference,
      { texts: texts.slice(0, SAMPLED_TEXTS), int8: reference.startsWith('transformers.js:') },
      control,
    );
  if (named) return pack(named);
  let failure: unknown;
  // With no hub, a cheaper encoder may still be in the cache.
  for (const { reference } of affordable(await chooseEncoders(texts), job)) {
    try {
      return await pack(reference);
    } catch (error) {
      if (!(error instanceof InputError && error.code === 'download-failed')) throw error;
      failure ??= error;
    }
  }
  throw failure;
}
