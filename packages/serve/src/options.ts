import { sizeOption } from '@covtinet/core';
import { z } from 'zod';

export const serveOptions = z.strictObject({
  /** 0 takes any free one. */
  port: z.int().min(0).max(65_535).default(8000),
  host: z.string().min(1).default('127.0.0.1'),
  /** Names to answer under, besides localhost and IP addresses. With none, a server beyond loopback takes any. */
  allowHost: z.array(z.hostname()).default([]),
  maxBody: sizeOption.prefault('1MB'),
  /** Of one request. */
  maxTexts: z.int().min(1).default(1000),
  /** The requests that may be with the model at once. */
  maxQueue: z.int().min(1).default(256),
});

export type ServeSettings = z.output<typeof serveOptions>;
