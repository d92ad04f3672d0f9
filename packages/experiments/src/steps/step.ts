import type { RunControl } from '@covtinet/core';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

/** A file, or an earlier step's folder. A step's identity takes in the hash, and not the path. */
export interface Source {
  path: string;
  hash: string;
}

/** How a machine computes. It is no part of a step's identity. */
export interface Engine {
  threads?: number;
  backend?: 'onnx' | 'tfjs';
  device?: 'auto' | 'cpu' | 'cuda' | 'webgpu';
}

export interface Workplace {
  /** Where the step's files go. */
  folder: string;
  /** A path that outlasts a killed run. */
  checkpoint: string;
  engine: Engine;
  control: RunControl;
}

export const pathsOf = (sources: readonly Source[] = []): string[] => sources.map(({ path }) => path);

export async function readJson<Content>({ path }: Pick<Source, 'path'>, name: string): Promise<Content> {
  return JSON.parse(await readFile(join(path, name), 'utf8'));
}

export const modelIn = ({ path }: Pick<Source, 'path'>): string => join(path, 'model');
