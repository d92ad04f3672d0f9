import { expect, test } from '@jest/globals';
import { writeFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { normalizeRows, readAnswers, readExamples, readRows, readTexts } from './index.js';

const path = scratchFolder();
const TEXT = 'আজ শহরে অনেক বৃষ্টি হয়েছে';
const misread = (text, encoding) => new TextDecoder(encoding).decode(Buffer.from(text));
function saved(texts) {
  writeFileSync(
    path('data.csv'),
    `id,text,label\n${texts.map((text, id) => `${id},"${text}",a\n`).join('')}`,
  );
  return path('data.csv');
}

test.each([
  [misread(TEXT, 'windows-1252'), 'is mojibake'],
  [misread(TEXT, 'macintosh'), 'is mojibake'],
  [Buffer.from(TEXT).toString('latin1'), 'is mojibake'],
  [misread('Это очень хороший фильм', 'windows-1252'), 'is mojibake'],
  [TEXT.replace(/\S/g, '?'), 'question marks for its letters'],
])('every reader refuses %j', async (text, cause) => {
  const file = saved(['A sound text', text]);
  await expect(readExamples(file)).rejects.toMatchObject({
    line: 3,
    message: expect.stringContaining(cause),
  });
  await expect(readAnswers(file)).rejects.toThrow(cause);
  for (const chunks of [
    readRows(file),
    readTexts(file),
    normalizeRows(file),
    readRows(Readable.from([text])),
  ])
    await expect(Array.fromAsync(chunks)).rejects.toThrow(cause);
});

test('a garbled file that was joined to a sound one is refused', () =>
  expect(
    readExamples(saved([...Array(1000).fill(TEXT), ...Array(1000).fill(misread(TEXT, 'windows-1252'))])),
  ).rejects.toThrow('mojibake'));

test.each([
  [[...Array(20).fill(TEXT), misread(TEXT, 'windows-1252')], 1],
  [[misread('Le café est fermé', 'windows-1252')], 1],
  [
    [
      'ÂGE «ÉTÉ» à l’été',
      'SÃO JOÃO',
      'Avgvi †mvbvi evsjv, Avwg †Zvgvq fv‡jvevwm',
      '???',
      'What?? No?? Why??',
      TEXT,
    ],
    0,
  ],
])('light damage is noted, and sound text passes: %#', async (texts, count) => {
  const notes = [];
  const examples = await readExamples(saved(texts), {
    onProgress: ({ message }) => message && notes.push(message),
  });
  expect([examples.length, notes.length]).toEqual([texts.length, count]);
});
