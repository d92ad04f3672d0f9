import type { RunControl } from '@covtinet/core';
import { graphFileNames, isForTransformersJs } from './onnx-checkpoint.js';
import { tokenizerFileNames } from './read-tokenizer.js';
import { weightFileNames } from './read-weights.js';
import { openSource, requireFile } from './source.js';

export interface DownloadSize {
  /** The most that is still to be fetched. It is far less where only some of the word rows are wanted. */
  bytes: number;
  isCached: boolean;
}

/** Fetches no weights. If some are needed and there is no hub, it throws `download-failed` within seconds. */
export async function downloadSize(reference: string, control: RunControl = {}): Promise<DownloadSize> {
  const source = await openSource(reference, control);
  const names = [
    requireFile(source, 'config.json'),
    ...tokenizerFileNames(source),
    ...(isForTransformersJs(reference) ? graphFileNames(source, true) : await weightFileNames(source)),
  ];
  let bytes = 0;
  for (const name of names) bytes += (await source.bytesToFetch?.(name)) ?? 0;
  if (bytes > 0) await source.requireHub?.();
  return { bytes, isCached: bytes === 0 };
}
