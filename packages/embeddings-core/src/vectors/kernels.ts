import { InputError } from '@covtinet/core';
import { loadKernel, wasmMemory } from '@covtinet/core/kernel';
import files from '../../dist/vectors-files.wasm.js';
import products from '../../dist/vectors-products.wasm.js';
import rows from '../../dist/vectors-rows.wasm.js';
import { roundUp } from './padding.js';

/** The exports of `assembly/vectors-*.ts`, which documents them. Addresses are in bytes. */
export interface Kernels {
  files: {
    find(from: number, end: number, one: number, other: number): number;
    countFields(from: number, end: number): number;
    copyFinite(from: number, to: number, count: number): number;
    parseNumbers(from: number, end: number, to: number, count: number): number;
    printNumbers(from: number, count: number, to: number): number;
  };
  rows: {
    add(sum: number, row: number, width: number): void;
    scale(from: number, to: number, factor: number, width: number): void;
    largest(row: number, width: number): number;
    toHalves(row: number, halves: number, width: number): void;
    toCodes(row: number, codes: number, step: number, width: number): void;
  };
  products: {
    normalize(row: number, width: number): number;
    dots(left: number, lefts: number, right: number, rights: number, width: number, out: number): void;
    offer(questions: number, count: number, cosines: number, block: number, ids: number): void;
  };
}

export interface Workspace<Name extends keyof Kernels, Region extends string> {
  kernel: Kernels[Name];
  buffer: ArrayBuffer;
  /** Where each region starts. */
  at: Record<Region, number>;
}

const KERNELS = { files, products, rows };

/** The kernels' own constants lie below this address. */
const FIRST_FREE_BYTE = 4096;
const CACHE_LINE = 64;
const MAX_BYTES = 2 ** 32 - 2 ** 16;

/** Starts a kernel on a memory of its own, with zeroed regions of the given sizes in bytes. */
export function openKernel<Name extends keyof Kernels, Region extends string>(
  name: Name,
  regions: Record<Region, number>,
): Workspace<Name, Region> {
  const at = {} as Record<Region, number>;
  let end = FIRST_FREE_BYTE;
  for (const region in regions) {
    at[region] = end;
    // The spare line lets a kernel read a whole SIMD register at a region's end.
    end += roundUp(regions[region], CACHE_LINE) + CACHE_LINE;
  }
  if (end > MAX_BYTES) throw new InputError('too-large', 'These vectors need over 4 GiB of working memory.');
  const memory = wasmMemory(end);
  return { kernel: loadKernel(KERNELS[name], memory), buffer: memory.buffer as ArrayBuffer, at };
}
