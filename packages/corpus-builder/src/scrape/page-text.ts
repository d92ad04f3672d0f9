import { guessEncoding } from '@covtinet/text-files';
import { decodeBuffer } from 'encoding-sniffer';
import { gunzipSync } from 'node:zlib';
import type { Reply } from './request.js';
import { Skip } from './skip.js';

/** The sitemap protocol's own limit. */
export const MAX_LISTING_BYTES = 50 * 2 ** 20;
/** A browser looks for `<meta charset>` in the first 1,024 bytes, and starts again if it meets one later in the head. */
const HEAD_BYTES = 1 << 16;

function unpacked(body: Buffer): Buffer {
  try {
    return body[0] === 0x1f && body[1] === 0x8b
      ? gunzipSync(body, { maxOutputLength: MAX_LISTING_BYTES })
      : body;
  } catch {
    throw new Skip('too large or damaged');
  }
}

/** Decodes as a browser does: by the byte order mark, the header, the page's own word, a guess, or as windows-1252. */
export async function pageText({ body, headers }: Pick<Reply, 'body' | 'headers'>): Promise<string> {
  const bytes = unpacked(body);
  const guess = await guessEncoding(bytes);
  return decodeBuffer(bytes, {
    transportLayerEncodingLabel: /charset=["']?([\w-]+)/i.exec(headers['content-type'] ?? '')?.[1],
    defaultEncoding: guess ?? 'windows-1252',
    maxBytes: guess === 'utf-8' ? undefined : HEAD_BYTES,
  });
}
