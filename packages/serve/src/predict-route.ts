import type { FastifyInstance } from 'fastify';
import type { z } from 'zod';
import type { ServeSettings } from './options.js';
import { requestSchema, type Servable } from './protocol.js';
import { Refusal } from './refusal.js';

const EXAMPLE = 'Send a body such as {"texts": ["a text"]}.';
/** A message quotes the client's keys, which may be as long as the body. */
const LONGEST_PROBLEM = 200;

const utf8 = new TextDecoder('utf-8', { fatal: true });

function jsonOf(body: Buffer): unknown {
  let text: string;
  try {
    text = utf8.decode(body);
  } catch {
    throw new Refusal(400, 'The body is not UTF-8.');
  }
  try {
    return JSON.parse(text);
  } catch {
    throw new Refusal(400, `The body is not JSON. ${EXAMPLE}`);
  }
}

function malformed([{ path, message }]: z.ZodError['issues']): Refusal {
  const problem = [path.join('.'), message].filter(Boolean).join(': ');
  return new Refusal(400, `${problem.slice(0, LONGEST_PROBLEM)}. ${EXAMPLE}`);
}

export function addPredictRoute(app: FastifyInstance, model: Servable, settings: ServeSettings): void {
  const { maxTexts, maxQueue } = settings;
  const schema = requestSchema(settings);
  let queued = 0;

  // JSON alone: a page of another site may send a form or plain text here without asking first, but not JSON.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_, body, done) => done(null, body));

  app.post<{ Body?: Buffer }>('/predict', async (request, { raw: response }) => {
    if (queued >= maxQueue) throw new Refusal(503, 'The server is busy. Try again shortly.');
    const body = jsonOf(request.body ?? Buffer.alloc(0)) as { texts?: unknown } | null;
    // Before the schema, which would describe each of a million bad items.
    if (Array.isArray(body?.texts) && body.texts.length > maxTexts)
      throw new Refusal(413, `A request may hold ${maxTexts} texts, and this one has ${body.texts.length}.`);
    const { data, error } = schema.safeParse(body);
    if (error) throw malformed(error.issues);

    // The model drops the texts of a client that has left.
    const client = new AbortController();
    const leave = (): void => client.abort(new Refusal(400, 'The client left.'));
    response.once('close', leave);
    queued++;
    try {
      const { texts, ...options } = data;
      return { predictions: await model.predict(texts, { ...options, signal: client.signal }) };
    } finally {
      queued--;
      response.off('close', leave);
    }
  });
}
