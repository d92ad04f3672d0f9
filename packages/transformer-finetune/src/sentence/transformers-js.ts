// Any architecture that has been converted to ONNX serves as a frozen encoder, through @huggingface/transformers.
import { InputError, parseStored } from '@covtinet/core';
import type { PreTrainedModel, Tensor } from '@huggingface/transformers';
import { z } from 'zod';
import { collectVectors, requireLayers, USUAL_MAX_LENGTH, type FrozenEncoder } from './frozen-encoder.js';
import { tokenizerIn, type PackedEncoder } from './packed-encoder.js';

type Library = typeof import('@huggingface/transformers');

/** Kept from bundlers, since most programs do not install it. */
const PACKAGE = '@huggingface/transformers';
/** The library asks its cache for files under a model's id. */
const STAND_IN = 'covtinet/stored-encoder';
const BATCH_TOKENS = 512;

const settingsSchema = z.object({
  name: z.string(),
  config: z.looseObject({ max_position_embeddings: z.int().min(5).optional() }),
  /** The library's name for the type of the weights. */
  dtype: z.enum(['fp32', 'q8']),
});

export async function importTransformersJs(): Promise<Library> {
  return import(PACKAGE).catch((cause: unknown) => {
    throw new InputError('unavailable', `This encoder runs on ${PACKAGE}, which did not load.`, {
      remedy: `Run "npm install ${PACKAGE}".`,
      cause,
    });
  });
}

export async function openWithTransformersJs(packed: PackedEncoder, threads: number): Promise<FrozenEncoder> {
  const { name, config, dtype } = parseStored(settingsSchema, packed.settings);
  const library = await importTransformersJs();
  const refuse = (cause: unknown): never => {
    const reason = String((cause as Error).message)
      .split('\n')[0]
      .replace(/\.$/, '');
    throw new InputError('bad-model', `transformers.js cannot run it as an encoder (${reason}).`, {
      file: name,
      cause,
    });
  };
  const files = tokenizerIn<{ spec: object; config: { model_max_length?: number } }>(packed.parts);
  const tokenizer = await Promise.try(() => new library.PreTrainedTokenizer(files.spec, files.config)).catch(
    refuse,
  );
  const model = await loadInTurn(library, packed, { config, dtype, threads }).catch(refuse);
  // Some families keep their first two positions for padding.
  const limit = Math.min(
    files.config.model_max_length ?? Infinity,
    (config.max_position_embeddings ?? Infinity) - 2,
  );
  const closing = closingTokens((text) => tokenizer.encode(text));

  const tokenize: FrozenEncoder['tokenize'] = (text, maxLength = USUAL_MAX_LENGTH) => {
    const ids = tokenizer.encode(text);
    const length = Math.min(maxLength, limit);
    const wasCut = ids.length > length;
    // A tokenizer that adds no separators makes nothing of an empty text.
    if (ids.length === 0) ids.push(tokenizer.pad_token_id ?? 0);
    return {
      ids: Int32Array.from(wasCut ? ids.toSpliced(length - closing, ids.length - length) : ids),
      wasCut,
    };
  };

  /** The mean states of texts that are equally long. */
  async function means(ids: Int32Array[]): Promise<Float32Array> {
    const flat = BigInt64Array.from(
      ids.flatMap((row) => [...row]),
      BigInt,
    );
    const shape = [ids.length, ids[0].length];
    const outputs: Record<string, Tensor | undefined> = await model({
      input_ids: new library.Tensor('int64', flat, shape),
      attention_mask: new library.Tensor(
        'int64',
        flat.map(() => 1n),
        shape,
      ),
    });
    const states = outputs.last_hidden_state ?? outputs.token_embeddings;
    if (!states) throw new Error('it gives no last_hidden_state');
    return states.mean(1).data as Float32Array;
  }
  const { length: width } = await means([tokenize('a').ids]).catch(async (cause: unknown) => {
    await model.dispose();
    return refuse(cause);
  });

  return {
    width,
    depth: 1,
    tokenize,
    async encode(texts, { maxLength, layers = [1], ...control } = {}) {
      requireLayers(layers, 1, 1);
      const ids = texts.map((text) => tokenize(text, maxLength).ids);
      // These 8-bit graphs have one scale a batch, so each text goes alone.
      const batches = [...Map.groupBy(ids.keys(), (text) => ids[text].length)].flatMap(
        ([length, members]) => {
          const size = dtype === 'q8' ? 1 : Math.ceil(BATCH_TOKENS / length);
          return Array.from({ length: Math.ceil(members.length / size) }, (_, at) =>
            members.slice(at * size, (at + 1) * size),
          );
        },
      );
      const compute = async (members: number[]): Promise<Float32Array> => {
        const rows = await means(members.map((member) => ids[member]));
        const size = layers.length * width;
        return Float32Array.from(
          { length: members.length * size },
          (_, at) => rows[Math.floor(at / size) * width + (at % width)],
        );
      };
      return collectVectors(batches, layers.length * width, compute, control);
    },
    dispose: async () => void (await model.dispose()),
  };
}

/** How many separators follow a text. */
function closingTokens(encode: (text: string) => number[]): number {
  const separators = encode('');
  const ids = encode('a');
  const opening = separators.findIndex((id, at) => id !== ids[at]);
  return opening < 0 ? 0 : separators.length - opening;
}

let loading: Promise<unknown> = Promise.resolve();

/** The library takes bytes only from a cache that is set for the whole thread, so models load one at a time. */
function loadInTurn(
  { env, AutoModel }: Library,
  { parts: { encoder: files = {} } }: PackedEncoder,
  { config, dtype, threads }: { config: object; dtype: 'fp32' | 'q8'; threads: number },
): Promise<PreTrainedModel> {
  const { customCache: theirs } = env;
  async function match(key: string): ReturnType<NonNullable<typeof theirs>['match']> {
    if (!key.includes(STAND_IN)) return theirs?.match(key);
    const name = key.slice(key.lastIndexOf('/') + 1);
    if (name === 'config.json') return Response.json(config);
    if (!Object.hasOwn(files, name)) return undefined;
    const { data } = files[name];
    return new Response(data.slice(), { headers: { 'content-length': String(data.length) } });
  }
  const load = async (): Promise<PreTrainedModel> => {
    const { useCustomCache, customCache, allowLocalModels } = env;
    Object.assign(env, {
      useCustomCache: true,
      customCache: { match, put: async () => undefined },
      allowLocalModels: true,
    });
    try {
      return await AutoModel.from_pretrained(STAND_IN, {
        dtype,
        local_files_only: true,
        use_external_data_format: Object.keys(files).length - 1,
        session_options: { intraOpNumThreads: threads },
      });
    } finally {
      Object.assign(env, { useCustomCache, customCache, allowLocalModels });
    }
  };
  const model = loading.then(load);
  loading = model.catch(() => undefined);
  return model;
}
