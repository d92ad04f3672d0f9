import { InputError, parseCall, predictionOptions, type RunControl } from '@covtinet/core';
import { TextPool } from '@covtinet/core/node';
import { chooseEngine } from '@covtinet/tensor';
import { z } from 'zod';
import { isForTransformersJs } from './checkpoint/onnx-checkpoint.js';
import { readSentenceModel } from './checkpoint/read-sentence-model.js';
import { SENTENCE_ENCODER } from './sentence/default-encoders.js';
import { inEightBits } from './sentence/packed-encoder.js';

/** Chunks of some 2,000 tokens. */
const POOL_PLAN = {
  script: new URL('../dist/encode.worker.js', import.meta.url),
  stage: 'Encoding',
  chunkCharacters: 10_000,
};

const encoderOptions = z.strictObject({
  /** `hf:` and a hub id or a folder. */
  encoder: z.string().min(1).default(SENTENCE_ENCODER),
  /** Texts are cut at this many tokens. By default, where the model says. */
  maxLength: z.int().min(3).optional(),
  ...predictionOptions.shape,
});

export type EncoderOptions = z.input<typeof encoderOptions> & RunControl;

/** Turns texts into vectors, on a worker thread. */
export interface SentenceEncoder extends AsyncDisposable {
  /** The hub id, or the folder's own name. Only the vectors of one encoder can be compared. */
  readonly name: string;
  /** The length of a vector. */
  readonly size: number;
  encode(texts: readonly string[], control?: RunControl): Promise<Float32Array[]>;
  dispose(): Promise<void>;
}

/** Opens a sentence-transformers model, or a plain encoder, whose vector is then the mean of its top states. */
export async function loadEncoder(options?: EncoderOptions): Promise<SentenceEncoder> {
  const { settings, control } = parseCall(encoderOptions, options);
  const { encoder: reference, maxLength, ...place } = settings;
  if (isForTransformersJs(reference))
    throw new InputError(
      'bad-option',
      'A transformers.js: model does not say how it pools, so it gives no sentence vectors.',
      {
        remedy: 'Name the model that it was converted from, as hf:<hub id>.',
      },
    );
  const engine = await chooseEngine(place);
  const read = await readSentenceModel(reference, { maxLength }, control);
  const model = engine.int8 ? { ...read, encoder: inEightBits(read.encoder) } : read;
  const pool = new TextPool(
    // Copies scale better than threads within one, but those of float weights are too large.
    { ...POOL_PLAN, maxWorkers: engine.int8 ? 4 : 1 },
    { model, engine },
    (values) => Float32Array.from(values),
    engine.threads,
  );
  const dispose = (): Promise<void> => pool.dispose();
  // So that an encoder that cannot run fails now and not later.
  await pool.run([''], { signal: control.signal }).catch(async (error: unknown) => {
    await dispose();
    throw error;
  });
  return {
    name: String(model.encoder.settings.name),
    size: model.size,
    encode: (texts, control) => pool.run(texts, control),
    dispose,
    [Symbol.asyncDispose]: dispose,
  };
}

/** One sentence vector a text. For several calls, `loadEncoder` saves loading the model each time. */
export async function encode(
  texts: readonly string[],
  options: EncoderOptions = {},
): Promise<Float32Array[]> {
  await using encoder = await loadEncoder(options);
  return await encoder.encode(texts, { signal: options.signal, onProgress: options.onProgress });
}
