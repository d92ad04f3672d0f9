let state: u64 = 0;

export function seedRandom(seed: u32, stream: u32): void {
  state = (u64(seed) << 32) | u64(stream);
}

/** SplitMix64. */
export function randomBits(): u64 {
  state += 0x9e3779b97f4a7c15;
  let bits = state;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/** Maps the upper half of `bits` to [0, bound). */
export function below(bits: u64, bound: u32): u32 {
  return u32(((bits >> 32) * u64(bound)) >> 32);
}
