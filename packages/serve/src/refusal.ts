import { InputError } from '@covtinet/core';
import type { ServeSettings } from './options.js';

/** An answer other than 200, whose message is for the client. */
export class Refusal extends Error {
  constructor(
    readonly statusCode: number,
    message: string,
  ) {
    super(message);
  }
}

/** What to tell the client of an error, unless the fault is the server's. */
export function refusalOf(error: unknown, { maxBody }: ServeSettings): Refusal | undefined {
  if (error instanceof Refusal) return error;
  // By name, since @covtinet/runtime has a class of its own.
  const { name, code, problem, message, statusCode = 500 } = error as InputError & { statusCode?: number };
  if (name === InputError.name && code === 'bad-option') return new Refusal(400, problem);
  if (statusCode === 413) return new Refusal(413, `The body is over ${maxBody} bytes. Send fewer texts.`);
  if (statusCode === 415) return new Refusal(415, 'Send JSON, with "Content-Type: application/json".');
  return statusCode < 500 ? new Refusal(statusCode, message) : undefined;
}
