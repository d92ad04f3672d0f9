import { open } from '@covtinet/runtime';
// wrangler.json has this imported as an ArrayBuffer.
import bundle from './model.covtinet';

const MAX_BYTES = 100_000;
const model = await open(bundle);

const refuse = (status, error) => Response.json({ error }, { status });

export default {
  async fetch(request) {
    if (request.method !== 'POST') return refuse(405, 'POST a body such as {"texts": ["a text"]}.');
    if (!request.headers.has('content-length')) return refuse(411, 'Give the length of the body.');
    if (request.headers.get('content-length') > MAX_BYTES) return refuse(413, 'Send fewer texts.');
    const body = await request.json().catch(() => undefined);
    try {
      return Response.json({ predictions: await model.predict(body?.texts) });
    } catch (error) {
      if (error.name !== 'InputError') throw error;
      return refuse(400, error.message);
    }
  },
};
