// CRC-32 catches every change within four bytes, and all but one in 2³² of the others. It does not stop a forger.
import { setImmediate } from 'node:timers/promises';
import { crc32 } from 'node:zlib';

/** The bytes summed between two turns of the event loop. */
const SLICE = 2 ** 25;
const SEAL = /,\n {2}"checksum": "([\da-f]{8})"\n\}\n$/;

const hex = (sum: number): string => sum.toString(16).padStart(8, '0');

/** Of the file that these pieces make. */
export async function checksumOf(pieces: readonly Uint8Array[]): Promise<string> {
  return hex(await crcOf(pieces));
}

export async function crcOf(pieces: readonly Uint8Array[]): Promise<number> {
  let sum = 0;
  let sinceTurn = 0;
  for (const piece of pieces) {
    for (let start = 0; start < piece.length; start += SLICE) {
      const slice = piece.subarray(start, start + SLICE);
      sum = crc32(slice, sum);
      if ((sinceTurn += slice.length) >= SLICE) sinceTurn = await setImmediate(0);
    }
  }
  return sum;
}

/** An object as JSON, whose last field is the checksum of all the bytes before it. */
export function sealJson(value: object): string {
  const body = JSON.stringify(value, null, 2).slice(0, -'\n}'.length);
  return `${body},\n  "checksum": "${hex(crc32(body))}"\n}\n`;
}

export function isSealBroken(bytes: Buffer): boolean {
  // Git on Windows checks text out with CRLF, which changes no value.
  const text = bytes.toString('latin1').replaceAll('\r\n', '\n');
  const seal = SEAL.exec(text);
  return seal?.[1] !== hex(crc32(Buffer.from(text.slice(0, seal?.index), 'latin1')));
}
