// Holds the kind that docs/adding-a-model.md shows to all that the page promises.
import { expect, test } from '@jest/globals';
import { settingsFor } from '@covtinet/classifiers-core';
import { KINDS } from '@covtinet/classify/catalog';
import { Command } from 'commander';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { holdToContract, SHARED_CHANGES } from '../../../tools/jest/kind-contract.js';
import { inRepository } from '../../../tools/jest/sample.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { addSchemaFlags } from './schema-flags.js';

const scratch = scratchFolder();
const page = readFileSync(inRepository('docs/adding-a-model.md'), 'utf8');
for (const [, code, file] of page.matchAll(/^```js\n(\/\/ (\w+\.js)\n[^]*?)^```/gm))
  writeFileSync(scratch(file), code);
writeFileSync(scratch('package.json'), '{ "type": "module" }');
symlinkSync(inRepository('node_modules'), scratch('node_modules'), 'junction');
const { catalog } = await import(scratch('catalog.js'));

holdToContract(catalog, scratch, {
  options: { model: 'centroid' },
  changes: { ...SHARED_CHANGES, buckets: 8 },
});

test('its row gives its option a flag and help, and other kinds refuse it', () => {
  const kinds = [...KINDS, ...catalog.kinds];
  const command = new Command('train');
  addSchemaFlags(command, kinds);
  expect(command.parse(['--buckets', '99'], { from: 'user' }).opts()).toEqual({ buckets: 99 });
  expect(command.helpInformation().replace(/\s+/g, ' ')).toContain(
    'For centroid: --buckets <n> how many values a word may hash to (default: 65536)',
  );
  expect(() => settingsFor(KINDS[0], { buckets: 99 }, kinds)).toThrow('It is an option of centroid');
});
