import { below, randomBits } from '../lib/random';
import { drawn, negative, noise, NOISE_STRIDE, words } from './job';

/** The place of the latest draw in `drawn`. */
let newest: u32 = 0;

export function restartNoise(): void {
  newest = 0;
  for (let draw: u32 = 0; draw < negative * NOISE_STRIDE; draw++) drawNoise();
}

/** Walker's alias method: a uniform column, then that word or its alias. */
export function drawNoise(): void {
  const bits = randomBits();
  const column = below(bits, words);
  const word = select(column, load<u32>(noise + column * 8, 4), u32(bits) <= load<u32>(noise + column * 8));
  newest = newest + 1 == negative * NOISE_STRIDE ? 0 : newest + 1;
  store<u32>(drawn + newest * 4, word);
}

/** The centre's negative number `k`, from 1 to `negative`. */
export function noiseWord(k: u32): u32 {
  const place = newest + k * NOISE_STRIDE;
  return load<u32>(drawn + min(place, place - negative * NOISE_STRIDE) * 4);
}
