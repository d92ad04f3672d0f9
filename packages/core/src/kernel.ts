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
const modules = new Map<Uint8Array, object>();

/** A zeroed memory of at least `bytes`, which must be below 4 GiB. */
export function wasmMemory(bytes: number, { shared = false } = {}): WasmMemory {
  const pages = Math.max(1, Math.ceil(bytes / PAGE_BYTES));
  return new wasm.Memory({ initial: pages, maximum: pages, shared });
}

/** Instantiates a kernel, as its `.wasm.js` module exports it, on `memory`. */
export function loadKernel<Exports>(bytes: Uint8Array, memory: WasmMemory, imports: object = {}): Exports {
  const module = modules.getOrInsertComputed(bytes, () => new wasm.Module(bytes));
  return new wasm.Instance(module, { env: { memory, ...imports } }).exports as Exports;
}
