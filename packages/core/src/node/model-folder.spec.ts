import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../../tools/jest/scratch.js';
import { InputError } from '../errors.js';
import {
  checkOutput,
  readModel,
  readSafetensors,
  writeAtomically,
  writeModel,
  writeSafetensors,
} from './index.js';

const scratch = scratchFolder();
const arrays = {
  bytes: { shape: [3], data: Uint8Array.of(1, 2, 3) },
  halves: { shape: [1], data: Uint16Array.of(0x3c00) },
  none: { shape: [0, 4], data: new Int32Array(0) },
  weight: { shape: [2, 2], data: Float32Array.of(1, -2, 3.5, 4) },
};
const manifest = { kind: 'test', labels: ['a', 'b'], preprocessing: {}, settings: {}, seed: 1, dataHash: '' };
const model = { manifest, parts: { network: arrays } };

test('a model comes back as it was saved', async () => {
  await writeModel(scratch('nested', 'model'), model);
  expect(await readModel(scratch('nested', 'model'))).toEqual(model);
});

test('safetensors bytes follow the format: length, JSON header, little-endian data', async () => {
  await writeSafetensors(scratch('one'), { x: { shape: [1], data: Float32Array.of(1) } });
  const bytes = readFileSync(scratch('one'));
  const end = 8 + Number(bytes.readBigUInt64LE());
  expect(JSON.parse(bytes.toString('utf8', 8, end))).toEqual({
    x: { dtype: 'F32', shape: [1], data_offsets: [0, 4] },
  });
  expect([...bytes.subarray(end)]).toEqual([0, 0, 0x80, 0x3f]);
});

test('a cut file is always refused, and a changed byte never crashes the reader', async () => {
  await writeSafetensors(scratch('whole'), arrays);
  const whole = readFileSync(scratch('whole'));
  const read = (bytes) => (writeFileSync(scratch('damaged'), bytes), readSafetensors(scratch('damaged')));
  await fc.assert(
    fc.property(fc.nat(whole.length - 1), fc.nat(255), async (at, byte) => {
      await expect(read(whole.subarray(0, at))).rejects.toThrow('truncated or damaged');
      await read(whole.with(at, byte)).catch((error) => expect(error).toBeInstanceOf(InputError));
    }),
  );
});

test.each([
  ['a newer version', { version: 99 }, 'Upgrade'],
  ['a part outside the folder', { version: 1, checksums: undefined, parts: ['../secret'] }, 'damaged'],
  ['another program’s model', { format: 'layers-model' }, 'not a CovTiNet model'],
])('%s is refused', async (name, change, message) => {
  await writeModel(scratch(name), model);
  const file = scratch(name, 'model.json');
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...change }));
  await expect(readModel(scratch(name))).rejects.toThrow(message);
});

test('one changed byte in any file is refused, by the name of that file', async () => {
  const folder = scratch('sealed');
  await writeModel(folder, { ...model, members: [model] });
  for (const name of [
    'model.json',
    'network.safetensors',
    'member-1/model.json',
    'member-1/network.safetensors',
  ]) {
    const file = scratch('sealed', name);
    const whole = readFileSync(file);
    // A low bit turns 2 into 3 and a digit into its neighbour; 3 turns version 2 into 1; 41 turns a space into a tab.
    for (const [at, byte] of whole.entries()) {
      if (name.startsWith('member') && at % 16 > 0) continue;
      writeFileSync(file, whole.with(at, byte ^ (byte === 32 ? 41 : byte === 50 ? 3 : 1)));
      await expect(readModel(folder)).rejects.toMatchObject({ code: 'bad-model', file });
    }
    writeFileSync(file, Buffer.concat([whole, Buffer.from(' ')]));
    await expect(readModel(folder)).rejects.toMatchObject({ file });
    writeFileSync(file, whole);
  }
  // As Git checks it out on Windows.
  const manifestFile = scratch('sealed', 'model.json');
  writeFileSync(manifestFile, readFileSync(manifestFile, 'utf8').replaceAll('\n', '\r\n'));
  expect((await readModel(folder)).members).toEqual([model]);
});

test('of two saves at once, one is refused and the other is whole', async () => {
  const results = await Promise.allSettled([1, 2].map(() => writeModel(scratch('raced'), model)));
  expect(results.map(({ reason }) => reason?.code).sort()).toEqual(['output-exists', undefined]);
  expect(await readModel(scratch('raced'))).toEqual(model);
  expect(readdirSync(scratch()).filter((name) => name.includes('raced'))).toEqual(['raced']);
});

test('force replaces an earlier model, but nothing of anyone else’s', async () => {
  mkdirSync(scratch('out'));
  await writeModel(scratch('out'), model);
  await expect(writeModel(scratch('out'), model)).rejects.toThrow('`force`');
  await writeModel(scratch('out'), { ...model, manifest: { ...manifest, seed: 2 } }, { force: true });
  expect((await readModel(scratch('out'))).manifest.seed).toBe(2);

  writeFileSync(scratch('out', 'thesis.txt'), 'mine');
  await expect(writeModel(scratch('out'), model, { force: true })).rejects.toThrow(
    'not just an earlier output',
  );
  const input = scratch('out', 'thesis.txt');
  await expect(
    checkOutput(input, { force: true, inputs: [input], isOurs: async () => true }),
  ).rejects.toThrow('an input');
  await expect(writeModel(scratch('out', 'thesis.txt', 'model'), model)).rejects.toThrow(
    'a file, not a folder',
  );
});

test('a failed write leaves the earlier output, and a killed one is cleared away', async () => {
  mkdirSync(scratch('atomic'));
  writeFileSync(scratch('atomic', 'file'), 'earlier');
  const abandoned = scratch('atomic', '.file.partial-2147483646-0');
  writeFileSync(abandoned, 'half');
  const fillDisk = async (temporary) => {
    writeFileSync(temporary, 'half');
    throw Object.assign(new Error('no space'), { code: 'ENOSPC' });
  };
  await expect(writeAtomically(scratch('atomic', 'file'), fillDisk)).rejects.toThrow('The disk is full.');
  expect(readFileSync(scratch('atomic', 'file'), 'utf8')).toBe('earlier');
  expect([readdirSync(scratch('atomic')), existsSync(abandoned)]).toEqual([['file'], false]);
});
