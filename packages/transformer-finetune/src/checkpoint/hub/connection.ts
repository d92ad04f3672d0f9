import { InputError, type RunControl } from '@covtinet/core';
import { HubApiError } from '@huggingface/hub';
import { setTimeout } from 'node:timers/promises';
import { EnvHttpProxyAgent, fetch, type RequestInit, type Response } from 'undici';
import { z } from 'zod';
import type { HubSettings } from './settings.js';

/** A hub that is silent for this long counts as out of reach. */
const ANSWER_MS = 5000;
/** Before each further try. A question gets only the first two. */
const WAITS_MS = [100, 400, 1600, 6400];

/** Requests about one model. They go through the proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY name. */
export class Connection {
  #dispatcher?: EnvHttpProxyAgent;

  constructor(
    readonly id: string,
    readonly settings: HubSettings,
    readonly control: RunControl,
  ) {}

  /** The token goes to the hub or its mirror, and never to a host that they redirect to. */
  request(url: string, { headers, signal, ...init }: RequestInit = {}): Promise<Response> {
    const { endpoint, token, stallMs } = this.settings;
    const isHub = new URL(url).origin === new URL(endpoint).origin;
    return fetch(url, {
      ...init,
      headers: {
        ...(headers as Record<string, string>),
        ...(token && isHub && { authorization: `Bearer ${token}` }),
      },
      signal: AbortSignal.any([signal, this.control.signal].filter((one) => one != null)),
      dispatcher: (this.#dispatcher ??= new EnvHttpProxyAgent({
        headersTimeout: stallMs,
        bodyTimeout: stallMs,
      })),
    });
  }

  /** Asks about the model. With no hub this fails at once, or within seconds, so that a caller can do without. */
  ask<Answer>(
    question: (hub: { hubUrl: string; fetch: typeof globalThis.fetch }) => Promise<Answer>,
  ): Promise<Answer> {
    const brief = (url: string, init?: RequestInit): Promise<Response> =>
      this.request(url, { ...init, signal: AbortSignal.timeout(ANSWER_MS) });
    const hub = { hubUrl: this.settings.endpoint, fetch: brief as unknown as typeof globalThis.fetch };
    return this.#attempt(() => question(hub), WAITS_MS.slice(0, 2), isBusy);
  }

  /** Tries a download again after a fault that may pass. The count starts over whenever it `hasAdvanced`. */
  persist<Result>(work: () => Promise<Result>, hasAdvanced = (): boolean => false): Promise<Result> {
    const mayPass = (error: unknown): boolean => (error instanceof HubApiError ? isBusy(error) : true);
    return this.#attempt(work, WAITS_MS, mayPass, hasAdvanced);
  }

  async #attempt<Result>(
    work: () => Promise<Result>,
    waits: readonly number[],
    mayPass: (error: unknown) => boolean,
    hasAdvanced?: () => boolean,
  ): Promise<Result> {
    const { signal } = this.control;
    if (this.settings.isOffline)
      throw new InputError('download-failed', 'This model is not in the cache, and HF_HUB_OFFLINE is set.', {
        file: this.id,
        remedy: 'Unset it for one run, or give a folder.',
      });
    for (let failures = 0; ; failures++) {
      try {
        return await work();
      } catch (error) {
        signal?.throwIfAborted();
        if (error instanceof InputError) throw error;
        if (hasAdvanced?.()) failures = 0;
        if (failures === waits.length || !mayPass(error)) throw explain(error, this.id);
        await setTimeout(waits[failures], undefined, { signal }).catch(() => signal?.throwIfAborted());
      }
    }
  }
}

const isBusy = (error: unknown): boolean =>
  error instanceof HubApiError && (error.statusCode >= 500 || [408, 429].includes(error.statusCode));

/** Throws the status of a response that is not a success. */
export async function requireSuccess(response: Response): Promise<Response> {
  if (response.ok) return response;
  await response.body?.cancel();
  throw new HubApiError(response.url, response.status);
}

function explain(error: unknown, id: string): InputError {
  const status = error instanceof HubApiError ? error.statusCode : undefined;
  if (status && [401, 403, 404].includes(status)) {
    return new InputError(
      'download-failed',
      `There is no such folder, and the hub has no such model or keeps it gated or private (HTTP ${status}).`,
      {
        file: id,
        remedy:
          'Check the name and any revision. For a gated model, accept its terms on the hub and set HF_TOKEN.',
      },
    );
  }
  const { name, message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
  let reason = cause?.message || cause?.code || message;
  if (status) reason = `HTTP ${status}`;
  if (name === 'TimeoutError') reason = `no answer in ${ANSWER_MS / 1000} seconds`;
  if (error instanceof z.ZodError || name === 'SyntaxError') reason = 'its answer was not understood';
  return new InputError(
    'download-failed',
    `The download from the hub failed or was interrupted (${reason}).`,
    {
      file: id,
      remedy: 'Check the connection, HF_ENDPOINT and HF_TOKEN, and try again: what has arrived is kept.',
      cause: error,
    },
  );
}
