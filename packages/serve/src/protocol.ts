// What the server takes and gives. The checks and the OpenAPI document both come from these schemas.
import { predictOptions, type OpenPrediction, type PredictOptions } from '@covtinet/core';
import { z } from 'zod';
import type { ServeSettings } from './options.js';

/** What `load` of @covtinet/classify gives, or `open` of @covtinet/runtime. */
export interface Servable {
  readonly kind: string;
  readonly labels: readonly string[];
  predict(texts: readonly string[], options?: Omit<PredictOptions, 'onProgress'>): Promise<OpenPrediction[]>;
}

type PredictRequest = z.output<typeof predictOptions> & { texts: string[] };

export function requestSchema({ maxTexts }: ServeSettings): z.ZodType<PredictRequest> {
  return z.strictObject({ texts: z.array(z.string()).max(maxTexts), ...predictOptions.shape });
}

function responseSchema({ labels }: Servable): z.ZodType {
  const label = z.enum(labels);
  const prediction = z.object({
    label: label.nullable().describe('the likeliest label, or null if abstain declines the text'),
    labels: z.array(label).optional().describe('every label that applies, if the model allows several'),
    scores: z.record(z.string(), z.number()).describe("each label's probability"),
    familiarity: z.number().optional().describe('from 0 to 1: how like the training texts this one is'),
    top: z.array(z.object({ label, score: z.number() })).optional(),
  });
  return z.object({ predictions: z.array(prediction).describe('one a text, in order') });
}

function jsonContent(schema: z.ZodType): object {
  return { 'application/json': { schema: { ...z.toJSONSchema(schema), $schema: undefined } } };
}

export function openApiDocument(model: Servable, settings: ServeSettings): object {
  const failure = (description: string): object => ({
    description,
    content: jsonContent(z.object({ error: z.string() })),
  });
  const health = z.object({ status: z.literal('ok'), kind: z.string(), labels: z.array(z.string()) });
  return {
    openapi: '3.1.0',
    info: { title: 'CovTiNet text classifier', version: '1' },
    paths: {
      '/predict': {
        post: {
          operationId: 'predict',
          summary: 'Label texts',
          requestBody: { required: true, content: jsonContent(requestSchema(settings)) },
          responses: {
            200: { description: 'The predictions', content: jsonContent(responseSchema(model)) },
            400: failure('The body is malformed'),
            403: failure('The server does not answer under this host name'),
            413: failure(`The body is over ${settings.maxBody} bytes or ${settings.maxTexts} texts`),
            415: failure('The content type is not application/json'),
            503: failure('The queue is full, or the server is stopping'),
          },
        },
      },
      '/health': {
        get: {
          operationId: 'health',
          summary: 'Tell whether the server is up',
          responses: { 200: { description: 'It is up', content: jsonContent(health) } },
        },
      },
    },
  };
}
