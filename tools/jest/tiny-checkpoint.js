import { Random, sizeOf } from '@covtinet/core';
import { writeSafetensors } from '@covtinet/core/node';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { topicExamples } from './topics.js';

const WORDS = [...new Set(topicExamples(200).flatMap(({ text }) => text.split(' ')))];
const POSITIONS = 32;

function shapesOf(width, vocabulary) {
  const linear = (name) => [
    [`${name}.weight`, [width, width]],
    [`${name}.bias`, [width]],
  ];
  const norm = (name) => [
    [`${name}.LayerNorm.weight`, [width]],
    [`${name}.LayerNorm.bias`, [width]],
  ];
  const layer = (name) => [
    ...['self.query', 'self.key', 'self.value', 'output.dense'].flatMap((part) =>
      linear(`${name}.attention.${part}`),
    ),
    ...['intermediate', 'output'].flatMap((part) => linear(`${name}.${part}.dense`)),
    ...['attention.output', 'output'].flatMap((part) => norm(`${name}.${part}`)),
  ];
  const tables = Object.entries({ word: vocabulary.length, position: POSITIONS, token_type: 2 });
  return [
    ...tables.map(([name, rows]) => [`bert.embeddings.${name}_embeddings.weight`, [rows, width]]),
    ...norm('bert.embeddings'),
    ...[0, 1].flatMap((index) => layer(`bert.encoder.layer.${index}`)),
  ];
}

/** Writes a random two-layer BERT that knows `words`, or those of `topicExamples`. `edit` may change its parts first. */
export async function tinyCheckpoint(folder, { width = 32, words = WORDS, edit } = {}) {
  const vocabulary = ['[PAD]', '[UNK]', '[CLS]', '[SEP]', '[MASK]', ...words];
  const random = new Random('tiny');
  const draw = (name) =>
    name.includes('Norm.weight') ? 1 : (name.includes('word') ? 1 : width ** -0.5 / 2) * random.normal();
  const weights = Object.fromEntries(
    shapesOf(width, vocabulary).map(([name, shape]) => [
      name,
      { shape, data: Float32Array.from({ length: sizeOf(shape) }, () => draw(name)) },
    ]),
  );
  const config = {
    ...{ model_type: 'bert', vocab_size: vocabulary.length, max_position_embeddings: POSITIONS },
    ...{ hidden_size: width, intermediate_size: width, num_hidden_layers: 2, num_attention_heads: 2 },
  };
  edit?.({ config, weights });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'config.json'), JSON.stringify(config));
  writeFileSync(join(folder, 'vocab.txt'), `${vocabulary.join('\n')}\n`);
  await writeSafetensors(join(folder, 'model.safetensors'), weights, { format: 'pt' });
  return { model: `hf:${folder}`, weights };
}

/** Made-up words of three letters: 64 in Bengali, and 8,000 in Greek. */
export function twoScriptWords() {
  const spell = ([...letters]) =>
    letters.flatMap((a) => letters.flatMap((b) => letters.map((c) => a + b + c)));
  return { bengali: spell('কখগঘ'), greek: spell('αβγδεζηθικλμνξοπρτυφ') };
}
