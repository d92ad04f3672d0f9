import type { RunControl } from '@covtinet/core';
import { openSource } from './source.js';

/** Names the state of a checkpoint: a hub commit, or a folder's sizes and times. */
export async function checkpointVersion(reference: string, control: RunControl): Promise<string> {
  return (await openSource(reference, control)).version;
}
