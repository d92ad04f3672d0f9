/** What build-kernels.js writes. */
declare module '*.wasm.js' {
  const bytes: Uint8Array;
  export default bytes;
}
