import { TestEnvironment } from 'jest-environment-node';
import { runInContext } from 'node:vm';

const OUTER_GLOBALS = [
  'ArrayBuffer',
  'SharedArrayBuffer',
  'Uint8Array',
  'Uint16Array',
  'Uint32Array',
  'Int32Array',
  'BigInt64Array',
  'Float16Array',
  'Float32Array',
  'Float64Array',
  'Error',
  'WebAssembly',
];

/** Native addons and Node's own modules check against the outer realm's classes, so tests use those. */
export default class OuterRealmEnvironment extends TestEnvironment {
  constructor(config, context) {
    // A test sees only a copy of process.env, which native code does not read.
    process.env.ORT_DISABLE_TELEMETRY = '1';
    super(config, context);
    for (const name of OUTER_GLOBALS) this.global[name] = globalThis[name];
    // A sandbox intercepts each read of a global, which makes tight loops many times slower. Constants escape that.
    const hot = [...OUTER_GLOBALS, 'Math', 'Number', 'Array', 'String', 'BigInt', 'Map', 'Set', 'Object'];
    runInContext(`const { ${hot} } = globalThis;`, this.getVmContext());
  }
}
