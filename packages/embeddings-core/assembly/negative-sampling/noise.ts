import { below, randomBits } from '../lib/random';
import { drawn, freshNoise, negative, noise, NOISE_STRIDE, words } from './job';

/** The place of the latest draw in `drawn`. */
let newest: u32 = 0;

/** A point on a circle, which each fresh draw turns by the golden ratio. It runs on from block to block. */
let turn: u64 = 0;

export function restartNoise(): void {
  if (freshNoise) {
    if (turn == 0) turn = randomBits();
    return;
  }
  newest = 0;
  for (let draw: u32 = 0; draw < negative * NOISE_STRIDE; draw++) drawNoise();
}

/** Walker's alias method: a uniform column, then that word or its alias. */
function wordAt(column: u32, height: u32): u32 {
  return select(column, load<u32>(noise + column * 8, 4), height <= load<u32>(noise + column * 8));
}

export function drawNoise(): void {
  if (freshNoise) return;
  const bits = randomBits();
  const word = wordAt(below(bits, words), u32(bits));
  newest = newest + 1 == negative * NOISE_STRIDE ? 0 : newest + 1;
  store<u32>(drawn + newest * 4, word);
}

/** The centre's negative number `k`, from 1 to `negative`. */
export function noiseWord(k: u32): u32 {
  if (freshNoise) {
    // These points spread more evenly than random ones, so each word is drawn at nearly even intervals.
    turn += 0x9e3779b97f4a7c15;
    const point = (turn >> 32) * u64(words);
    return wordAt(u32(point >> 32), u32(point));
  }
  const place = newest + k * NOISE_STRIDE;
  return load<u32>(drawn + min(place, place - negative * NOISE_STRIDE) * 4);
}
