import { InputError } from '@covtinet/core';
import { loadKernel, wasmMemory, type WasmMemory } from '@covtinet/core/kernel';
import { totalmem } from 'node:os';

/** Tests lower these. A 32-bit Wasm memory ends at 4 GiB. */
export const storeLimits = { wasmBytes: 2 ** 32 - 2 ** 20, shardBytes: 2 ** 30 };

/** Left to the kernel's static data. */
const RESERVED_BYTES = 4096;
const CACHE_LINE = 64;

/** Rows of `width` floats. The first `resident` are in Wasm memory at `start`, and the rest in `shards`. */
export interface StoredTable {
  /** Where the kernel finds `start`, the size of a row and `resident`. */
  address: number;
  start: number;
  width: number;
  resident: number;
  shardRows: number;
  shards: Float32Array[];
}

/** Everything that the threads of one job share. It can be sent to a worker. */
export interface RowStore<Table extends string = string, Area extends string = string> {
  memory: WasmMemory;
  tables: Record<Table, StoredTable>;
  /** The address of each other area. */
  areas: Record<Area, number>;
}

const aligned = (bytes: number): number => Math.ceil(bytes / CACHE_LINE) * CACHE_LINE;

/**
 * Allocates zeroed tables, given their counts of rows, and areas, given their contents or their bytes.
 * Rows must come most used first: when the tables outgrow Wasm memory, each keeps the same share there.
 */
export function createRowStore<Table extends string, Area extends string>(
  width: number,
  counts: Record<Table, number>,
  contents: Record<Area, number | Uint32Array>,
): RowStore<Table, Area> {
  let end = RESERVED_BYTES;
  const take = (bytes: number): number => (end += aligned(bytes)) - aligned(bytes);
  const areas = mapValues(contents, (area) => take(typeof area === 'number' ? area : area.byteLength));
  const addresses = mapValues(counts, () => take(12));
  const rowBytes = 4 * width;
  const tableBytes = Object.values<number>(counts).reduce((sum, count) => sum + count * rowBytes, 0);
  checkSize(end, tableBytes);
  const share = Math.min(1, Math.max(0, storeLimits.wasmBytes - end) / tableBytes);
  const shardRows = Math.ceil(storeLimits.shardBytes / rowBytes);
  const tables = mapValues(counts, (count, name): StoredTable => {
    const resident = Math.floor(count * share);
    const shards: Float32Array[] = [];
    for (let row = resident; row < count; row += shardRows) {
      shards.push(new Float32Array(new SharedArrayBuffer(Math.min(shardRows, count - row) * rowBytes)));
    }
    return { address: addresses[name], start: take(resident * rowBytes), width, resident, shardRows, shards };
  });
  const memory = wasmMemory(end, { shared: true });
  const fill = (address: number, values: ArrayLike<number>): void =>
    new Uint32Array(memory.buffer, address, values.length).set(values);
  mapValues(contents, (area, name) => typeof area !== 'number' && fill(areas[name], area));
  mapValues(tables, ({ address, start, resident }) => fill(address, [start, rowBytes, resident]));
  return { memory, tables, areas };
}

function checkSize(areaBytes: number, tableBytes: number): void {
  const available = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  if (areaBytes < 2 ** 31 && areaBytes + tableBytes < available) return;
  const needed = ((areaBytes + tableBytes) / 1e9).toFixed(1);
  throw new InputError(
    'too-large',
    `Training needs ${needed} GB of memory, which is more than it can have.`,
    {
      remedy: 'Raise `minCount`, or lower `dim`, `window` or `threads`.',
    },
  );
}

function mapValues<Key extends string, From, To>(
  record: Record<Key, From>,
  map: (value: From, key: Key) => To,
): Record<Key, To> {
  const entries = Object.entries<From>(record).map(([key, value]) => [key, map(value, key as Key)]);
  return Object.fromEntries(entries) as Record<Key, To>;
}

/** Returns a function that gives a view of the first `length` floats of a row. */
export function rowViewer(
  { memory }: RowStore,
  { start, width, resident, shardRows, shards }: StoredTable,
  length = width,
): (row: number) => Float32Array {
  const { buffer } = memory;
  return (row) => {
    if (row < resident) return new Float32Array(buffer, start + 4 * width * row, length);
    const offset = ((row - resident) % shardRows) * width;
    return shards[Math.floor((row - resident) / shardRows)].subarray(offset, offset + length);
  };
}

/** Instantiates a kernel on the store, sets its exported globals, and lends it the rows in shards. */
export function loadRowKernel<Exports>(
  kernel: Uint8Array,
  store: RowStore,
  globals: Record<string, number>,
): Exports {
  const floats = new Float32Array(store.memory.buffer);
  const viewers = new Map(
    Object.values(store.tables).map((table) => [table.address, rowViewer(store, table)]),
  );
  const exports = loadKernel<Record<string, { value: number }>>(kernel, store.memory, {
    fetchRow: (table: number, row: number, to: number) => floats.set(viewers.get(table)!(row), to >>> 2),
    storeRow(table: number, row: number, from: number) {
      const view = viewers.get(table)!(row);
      view.set(floats.subarray(from >>> 2, (from >>> 2) + view.length));
    },
  });
  for (const [name, value] of Object.entries(globals)) exports[name].value = value;
  return exports as Exports;
}

/** An instance with its globals set but no rows, which can say how much work space a thread needs. */
export function probeKernel<Exports>(kernel: Uint8Array, globals: Record<string, number>): Exports {
  return loadRowKernel(kernel, { memory: wasmMemory(1, { shared: true }), tables: {}, areas: {} }, globals);
}
