import { InputError, parseStored, type NamedArrays } from '@covtinet/core';
import { toEightBits, type StoredWeights } from '@covtinet/tensor/graph';
import { z } from 'zod';
import { encoderConfig, type EncoderConfig } from '../encoder/config.js';
import type { TokenizerSpec } from '../tokenizer/spec.js';

const settingsSchema = z.object({
  /** The hub id, or the folder's own name. */
  name: z.string(),
  /** config.json, with the size of the vocabulary that was kept. */
  config: z.record(z.string(), z.unknown()),
});

/** A pretrained encoder with all that it needs, in the form of a stored model's settings and parts. */
export interface PackedEncoder {
  settings: Record<string, unknown>;
  /** `encoder` and `tokenizer`. Other parts may lie beside them. */
  parts: Record<string, NamedArrays>;
}

export interface UnpackedEncoder {
  name: string;
  config: EncoderConfig;
  spec: TokenizerSpec;
  weights: StoredWeights;
}

/** Whether it has weights of a family that we compute, and not a graph that only transformers.js runs. */
export const isTunable = ({ settings }: PackedEncoder): boolean => settings.runtime === undefined;

/** Whether some of its layers can learn while the others do not, as ALBERT's shared ones cannot. */
export function hasOwnLayers(packed: PackedEncoder): boolean {
  if (!isTunable(packed)) return false;
  const { layers, layerGroups } = encoderConfig(parseStored(settingsSchema, packed.settings).config);
  return layerGroups === layers;
}

/** JSON as a part of a stored model. */
export function jsonPart(value: unknown): NamedArrays {
  const data = new TextEncoder().encode(JSON.stringify(value));
  return { json: { data, shape: [data.length] } };
}

/** The inverse of `jsonPart`, for a model's tokenizer. */
export function tokenizerIn<Files>({ tokenizer }: PackedEncoder['parts']): Files {
  try {
    // Browsers decode no shared memory.
    return JSON.parse(new TextDecoder().decode(tokenizer.json.data.slice()));
  } catch {
    throw new InputError('bad-model', "The model's tokenizer is missing or damaged.");
  }
}

export function toPacked({ name, config, spec, weights }: UnpackedEncoder): PackedEncoder {
  return {
    settings: { name, config: config.json },
    parts: { encoder: weights, tokenizer: jsonPart({ spec }) },
  };
}

export function fromPacked({ settings, parts }: PackedEncoder): UnpackedEncoder {
  const { name, config } = parseStored(settingsSchema, settings);
  const { spec } = tokenizerIn<{ spec: TokenizerSpec }>(parts);
  return { name, config: encoderConfig(config), spec, weights: parts.encoder ?? {} };
}

/** The encoder with its large matrices in 8 bits, after the `tuned` weights have replaced those of their names. */
export function inEightBits({ settings, parts }: PackedEncoder, tuned: StoredWeights = {}): PackedEncoder {
  const own = Object.entries(tuned).filter(([name]) => name in parts.encoder);
  return {
    settings,
    parts: { ...parts, encoder: toEightBits({ ...parts.encoder, ...Object.fromEntries(own) }) },
  };
}
