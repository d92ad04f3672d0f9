/// <reference lib="esnext.disposable" preserve="true" />
import { InputError, note, parseCall, type RunControl } from '@covtinet/core';
import fastify, { type FastifyInstance } from 'fastify';
import { isIP, type AddressInfo } from 'node:net';
import type { z } from 'zod';
import { isLoopback, isOwnHost } from './hosts.js';
import { serveOptions, type ServeSettings } from './options.js';
import { PAGE, PAGE_POLICY } from './page.js';
import { addPredictRoute } from './predict-route.js';
import { openApiDocument, type Servable } from './protocol.js';
import { Refusal, refusalOf } from './refusal.js';

/** `signal` closes the server. `onProgress` gets a note for each fault of the server's own. */
export type ServeOptions = z.input<typeof serveOptions> & RunControl;

export interface Server extends AsyncDisposable {
  /** Such as `http://127.0.0.1:8000`. */
  readonly url: string;
  /** Settles once the server has closed. */
  readonly closed: Promise<void>;
  /** Takes no more requests, and waits for those that have begun. The model stays open. */
  close(): Promise<void>;
}

/** How long a client may take to send a request. */
const REQUEST_TIMEOUT_MS = 30_000;

const LISTEN_PROBLEMS: Record<string, string> = {
  EADDRINUSE: 'Another program listens there. Choose another `port`.',
  EACCES: 'You may not listen there. Choose a `port` above 1023.',
  EADDRNOTAVAIL: 'The `host` is no address of this machine.',
  ENOTFOUND: 'The `host` is no address of this machine.',
};

async function listen(app: FastifyInstance, { host, port }: ServeSettings): Promise<AddressInfo> {
  await app.listen({ host, port }).catch((cause: NodeJS.ErrnoException) => {
    const problem = LISTEN_PROBLEMS[cause.code ?? ''];
    throw problem ? new InputError('unavailable', problem, { file: `${host}:${port}`, cause }) : cause;
  });
  return app.server.address() as AddressInfo;
}

function addRoutes(app: FastifyInstance, model: Servable, settings: ServeSettings): void {
  const document = openApiDocument(model, settings);
  addPredictRoute(app, model, settings);
  app.get('/health', () => ({ status: 'ok', kind: model.kind, labels: model.labels }));
  app.get('/openapi.json', () => document);
  app.get('/', (_, reply) =>
    reply.type('text/html; charset=utf-8').header('content-security-policy', PAGE_POLICY).send(PAGE),
  );
  app.setNotFoundHandler(() => {
    throw new Refusal(404, 'The routes are POST /predict, and GET /, /health and /openapi.json.');
  });
}

/** Answers HTTP requests with a model's predictions, on loopback unless `host` says otherwise. */
export async function serve(model: Servable, options?: ServeOptions): Promise<Server> {
  const { settings, control } = parseCall(serveOptions, options);
  control.signal?.throwIfAborted();
  const app = fastify({ bodyLimit: settings.maxBody, requestTimeout: REQUEST_TIMEOUT_MS });
  const names = [settings.host, ...settings.allowHost];
  let takesAnyHost = false;
  let isClosing = false;

  app.addHook('onRequest', ({ hostname }, _, done) => {
    if (takesAnyHost || isOwnHost(hostname, names)) return done();
    done(
      new Refusal(
        403,
        'This server does not answer under that host name. Add it to `allowHost` (--allow-host).',
      ),
    );
  });
  app.addHook('onSend', (_, reply, payload, done) => {
    reply.header('x-content-type-options', 'nosniff');
    // A connection that is kept alive would hold a closing server open.
    if (isClosing) reply.header('connection', 'close');
    done(null, payload);
  });
  app.setErrorHandler((error, _, reply) => {
    const refusal = refusalOf(error, settings);
    if (!refusal) note(control, `A request failed: ${(error as Error).stack}`);
    if (refusal?.statusCode === 503) reply.header('retry-after', '1');
    return reply.code(refusal?.statusCode ?? 500).send({ error: refusal?.message ?? 'The server failed.' });
  });
  addRoutes(app, model, settings);

  const { address, port } = await listen(app, settings);
  if (!isLoopback(address)) {
    takesAnyHost = settings.allowHost.length === 0;
    note(control, 'The server asks for no password: whoever can reach this machine can use the model.');
  }

  const stop = Promise.withResolvers<void>();
  const closed = stop.promise.then(async () => {
    isClosing = true;
    control.signal?.removeEventListener('abort', close);
    await app.close();
  });
  function close(): Promise<void> {
    stop.resolve();
    return closed;
  }
  control.signal?.addEventListener('abort', close);
  if (control.signal?.aborted) stop.resolve();
  const url = `http://${isIP(address) === 6 ? `[${address}]` : address}:${port}`;
  return { url, closed, close, [Symbol.asyncDispose]: close };
}
