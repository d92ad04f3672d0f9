import { readFileSync } from 'node:fs';

/** The little of the WebAssembly API that the packages use; Node's type definitions lack it. */
export interface WasmMemory {
  readonly buffer: ArrayBufferLike;
  grow(pages: number): number;
}

interface Wasm {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: unknown };
  Memory: new (limits: { initial: number; maximum?: number; shared?: boolean }) => WasmMemory;
}

const wasm = (globalThis as unknown as { WebAssembly: Wasm }).WebAssembly;
const PAGE_BYTES = 65_536;
const modules = new Map<string, object>();

/** A zeroed memory of at least `bytes`, which must be below 4 GiB. */
export function wasmMemory(bytes: number, { shared = false } = {}): WasmMemory {
  const pages = Math.max(1, Math.ceil(bytes / PAGE_BYTES));
  return new wasm.Memory({ initial: pages, maximum: pages, shared });
}

/** Instantiates the kernel at `url` on `memory`. */
export function loadKernel<Exports>(url: URL, memory: WasmMemory, imports: object = {}): Exports {
  const module = modules.getOrInsertComputed(url.href, () => new wasm.Module(readFileSync(url)));
  return new wasm.Instance(module, { env: { memory, ...imports } }).exports as Exports;
}
