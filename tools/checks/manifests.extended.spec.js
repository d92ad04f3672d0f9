import { expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { inRepository } from '../jest/sample.js';
import { FOLDERS, isOurs, manifestOf } from './manifests.js';

test('the root, which a git URL installs, depends on all that the packages do', () => {
  const needed = FOLDERS.flatMap((folder) => Object.entries(manifestOf(folder).dependencies));
  expect(manifestOf('.').dependencies).toEqual(Object.fromEntries(needed.filter(([name]) => !isOurs(name))));
});

test('no script needs more of a shell than &&, which Windows has too', () => {
  const scripts = ['.', ...FOLDERS].flatMap((folder) => Object.values(manifestOf(folder).scripts ?? {}));
  // The release checks need Linux anyway.
  const portable = scripts.filter((script) => script !== manifestOf('.').scripts['release-checks']);
  const commands = portable.flatMap((script) => script.split(' && '));
  expect(
    commands.filter(
      (command) => !/^(node|npm|nx|eslint|prettier|tsc|knip|typedoc)( [\w./=:-]+)*$/.test(command),
    ),
  ).toEqual([]);
});

test('every package requires the Node that the root does', () => {
  const others = FOLDERS.filter((folder) => manifestOf(folder).engines.node !== manifestOf('.').engines.node);
  expect(others).toEqual([]);
});

test('the lock file names no registry, so that it works with any', () => {
  expect(readFileSync(inRepository('package-lock.json'), 'utf8').match(/"resolved": "http.*/g)).toBeNull();
});
