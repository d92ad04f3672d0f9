import type { NamedArrays } from '@covtinet/core';
import { basename } from 'node:path';
import { jsonPart, type PackedEncoder } from '../sentence/packed-encoder.js';
import { importTransformersJs } from '../sentence/transformers-js.js';
import { openByteFile } from './byte-file.js';
import { readJson, requireFile, type Source } from './source.js';

const GRAPHS = { q8: 'onnx/model_quantized.onnx', fp32: 'onnx/model.onnx' };

export const isForTransformersJs = (reference: string): boolean => reference.startsWith('transformers.js:');

/** The graph, and then the files that hold its weights if they lie outside it. */
export function graphFileNames(source: Source, int8: boolean): string[] {
  const graph = int8
    ? requireFile(source, GRAPHS.q8, GRAPHS.fp32)
    : requireFile(source, GRAPHS.fp32, GRAPHS.q8);
  const names = [graph];
  for (let next = `${graph}_data`; source.has(next); next = `${graph}_data_${names.length - 1}`)
    names.push(next);
  return names;
}

/** Keeps the files of a model that was converted for transformers.js as they are. */
export async function packOnnxCheckpoint(source: Source, int8: boolean): Promise<PackedEncoder> {
  // Better to learn that it is missing before the download than after.
  await importTransformersJs();
  const names = graphFileNames(source, int8);
  const config = await readJson(source, 'config.json');
  const tokenizer = {
    spec: await readJson(source, 'tokenizer.json'),
    config: await readJson(source, 'tokenizer_config.json'),
  };
  const encoder: NamedArrays = {};
  for (const name of names) {
    const file = await openByteFile(await source.path(name));
    const buffer = await file.read({ start: 0, length: file.size }).finally(file.close);
    encoder[basename(name)] = { shape: [file.size], data: new Uint8Array(buffer) };
  }
  await source.complete?.();
  return {
    settings: {
      name: source.name,
      runtime: 'transformers.js',
      config,
      dtype: names[0] === GRAPHS.q8 ? 'q8' : 'fp32',
    },
    parts: { encoder, tokenizer: jsonPart(tokenizer) },
  };
}
