import { expect, test } from '@jest/globals';
import { encoderConfig } from './config.js';

const SIZES = {
  vocab_size: 99,
  hidden_size: 8,
  intermediate_size: 8,
  num_hidden_layers: 4,
  num_attention_heads: 2,
  max_position_embeddings: 64,
};

test.each([
  [{ type_vocab_size: 2 }, 'bert'],
  [{ type_vocab_size: 2, embedding_size: 4, num_hidden_groups: 1 }, 'albert'],
  [{ type_vocab_size: 2, architectures: ['RobertaForMaskedLM'] }, 'roberta'],
])('a config with no model_type and %j is of %s', (settings, type) => {
  expect(encoderConfig({ ...SIZES, ...settings }).json.model_type).toBe(type);
});

test.each([{ type_vocab_size: 1 }, { type_vocab_size: 2, architectures: ['DebertaModel'] }])(
  'with %j the type is not guessed',
  (settings) => {
    expect(() => encoderConfig({ ...SIZES, ...settings })).toThrow(/names no model_type/);
  },
);

test("ModernBERT's old and new settings mean the same, and scaled rotations are refused", () => {
  const modern = (settings) =>
    encoderConfig({ ...SIZES, model_type: 'modernbert', local_attention: 10, ...settings });
  const expected = { reaches: [undefined, 5, undefined, 5], rotaryBases: [900, 70, 900, 70] };
  expect(
    modern({ global_attn_every_n_layers: 2, global_rope_theta: 900, local_rope_theta: 70 }),
  ).toMatchObject(expected);
  const layer_types = ['full_attention', 'sliding_attention', 'full_attention', 'sliding_attention'];
  const rope_parameters = { full_attention: { rope_theta: 900 }, sliding_attention: { rope_theta: 70 } };
  expect(modern({ layer_types, rope_parameters })).toMatchObject(expected);
  expect(() => modern({ rope_parameters: { full_attention: { rope_type: 'yarn' } } })).toThrow(/rope_type/);
});
