// A limit on a file's size, in blocks of 512 bytes, stands for a disk that fills.
import { describe, expect, test } from '@jest/globals';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { covtinetInShell } from '../../../tools/jest/command-line.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';

const path = scratchFolder();
const run = (script, ...args) => covtinetInShell(script, args, { cwd: path(), env: { TMPDIR: path('tmp') } });
const onLinux = process.platform === 'linux' ? describe : describe.skip;

mkdirSync(path('tmp'));
// 20 kB as tokens, and over 500 kB as pairs.
writeFileSync(path('corpus.txt'), Array.from({ length: 5000 }, (_, at) => `w${at}`).join(' '));
writeFileSync(path('words.vec'), `1 500\nrain ${Array(500).fill(0.25).join(' ')}\n`);

onLinux('a full temporary folder is named', () => {
  test.each([
    ['glove', 100],
    ['word2vec', 10],
    ['fasttext', 10],
  ])('by %s, with room for %i blocks', (method, blocks) => {
    const flags = ['--out', 'out.vec', '--min-count', 1, '--normalize', 'none', '--dim', 4];
    const { status, stderr } = run(`ulimit -f ${blocks}; "$@"`, 'embed', method, 'corpus.txt', ...flags);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: [^\n]*larger than the disk.*\n$/)]);
    expect(stderr).toContain(path('tmp'));
    expect(existsSync(path('out.vec'))).toBe(false);
  });
});

onLinux('standard output', () => {
  const get = ['vectors', 'get', 'words.vec', 'rain'];

  test.each([[get], [['--help']]])('is named when it is full, by %j', (args) => {
    const { status, stderr } = run('"$@" > /dev/full', ...args);
    expect([status, stderr]).toEqual([2, 'error: standard output: The disk is full.\n']);
  });

  test('is not taken for whole when its last write is cut short', () => {
    const { status, stderr } = run('ulimit -f 1; "$@" > cut.txt', ...get);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: standard output: .*\n$/)]);
  });

  test('gives the same exit code when the message has no room either', () => {
    expect(run('"$@" > /dev/full 2>&1', ...get).status).toBe(2);
  });
});
