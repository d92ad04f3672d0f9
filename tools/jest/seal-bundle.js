import { crc32 } from 'node:zlib';

/** Puts a sound preamble before any pieces of a body. It follows the format's description, and shares no code. */
export function sealBundle(body, version = 2) {
  const bytes = Buffer.concat([Buffer.from('COVTINET'), Buffer.alloc(16), ...body]);
  bytes.writeUInt32LE(version, 8);
  bytes.writeBigUInt64LE(BigInt(bytes.length), 16);
  bytes.writeUInt32LE(crc32(bytes.subarray(16), crc32(bytes.subarray(0, 12))), 12);
  return bytes;
}
