// Releases a copy of the repository to a local registry, then uses what was published as a stranger would.
import { beforeAll, describe, expect, test } from '@jest/globals';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inRepository } from '../jest/sample.js';
import { scratchFolder } from '../jest/scratch.js';
import { examplesOf, exampleSite, writeExampleFiles } from './examples.js';
import { FOLDERS, isOurs, manifestOf } from './manifests.js';
import { copyRepository, emptyProject, npm, run, startRegistry } from './registry.js';

const scratch = scratchFolder();
const address = await exampleSite();
const VERSION = '0.99.0';

let registry;
const published = async (name) => (await fetch(registry + name)).json();

beforeAll(async () => {
  const copy = scratch('repository');
  [registry] = await Promise.all([
    startRegistry(scratch('tools')),
    writeExampleFiles(scratch('files')),
    copyRepository(copy),
  ]);
  await npm(copy, 'exec', '--', 'nx', 'release', VERSION, '--skip-publish');
  writeFileSync(join(copy, '.npmrc'), `${registry.replace('http:', '')}:_authToken=any\n`);
  await npm(copy, 'exec', '--', 'nx', 'release', 'publish', '--registry', registry);
}, 900_000);

test('a release is versioned, tagged and in the changelog', async () => {
  const git = (...args) => run(scratch('repository'), 'git', ...args);
  expect([await git('tag', '--points-at', 'HEAD'), await git('diff')]).toEqual([`v${VERSION}\n`, '']);
  const changelog = await git('show', 'HEAD:CHANGELOG.md');
  expect(changelog).toMatch(new RegExp(`^## ${VERSION} `));
  expect(changelog).toContain(readFileSync(inRepository('CHANGELOG.md'), 'utf8'));
});

test('each package is published after those that it needs, at their new version', async () => {
  for (const { name } of FOLDERS.map(manifestOf)) {
    const { versions, time } = await published(name);
    for (const [other, range] of Object.entries(versions[VERSION].dependencies).filter(([one]) =>
      isOurs(one),
    )) {
      const isEarlier = (await published(other)).time[VERSION] < time[VERSION];
      expect([name, other, range, isEarlier]).toEqual([name, other, `^${VERSION}`, true]);
    }
  }
});

const tarballOf = async (folder) => (await published(manifestOf(folder).name)).versions[VERSION].dist.tarball;

test('publint and are-the-types-wrong find nothing', async () => {
  cpSync(inRepository('tools/checks/lint-tarballs.js'), scratch('tools/lint.mjs'));
  const tarballs = await Promise.all(FOLDERS.map(tarballOf));
  expect(JSON.parse(await run(scratch('tools'), process.execPath, 'lint.mjs', ...tarballs))).toEqual([]);
});

/**
 * Makes a published package the one dependency of a project. npm removes all that it does not need, and keeping the
 * rest saves minutes. Only our own scope comes from the local registry.
 */
async function install(folder) {
  const [cwd, file] = [emptyProject(scratch('user')), `${basename(folder)}.tgz`];
  writeFileSync(join(cwd, file), Buffer.from(await (await fetch(await tarballOf(folder))).arrayBuffer()));
  await npm(cwd, 'install', `./${file}`, `--@covtinet:registry=${registry}`);
  const needed = new Set([manifestOf(folder).name]);
  for (const name of needed)
    for (const other of Object.keys((await published(name)).versions[VERSION].dependencies).filter(isOurs))
      needed.add(other);
  const installed = readdirSync(join(cwd, 'node_modules/@covtinet')).map((name) => `@covtinet/${name}`);
  expect(installed.sort()).toEqual([...needed].filter(isOurs).sort());

  const bytes = readdirSync(join(cwd, 'node_modules'), { recursive: true })
    .map((name) => statSync(join(cwd, 'node_modules', name)))
    .reduce((total, facts) => total + (facts.isFile() ? facts.size : 0), 0);
  const stated = /It installs ([\d.]+) MB/.exec(
    readFileSync(inRepository(`${folder}/README.md`), 'utf8'),
  )?.[1];
  // Other people's packages grow, so a README may be half wrong.
  expect(bytes / 1e6).toBeLessThan(1.5 * stated);
  expect(bytes / 1e6).toBeGreaterThan(stated / 1.5);
  return cwd;
}

/** Those without ONNX Runtime come first, so that it is installed once. */
const isLarge = (folder) => readFileSync(inRepository(`${folder}/README.md`), 'utf8').includes('ONNXRUNTIME');
const PACKAGES = FOLDERS.slice(0, -1).toSorted((a, b) => isLarge(a) - isLarge(b));

/** The same program with `require`. */
function asCommonJs(code) {
  const imports = /^import (.*) from ('.*');$/gm;
  const required = Array.from(
    code.matchAll(imports),
    ([, names, from]) => `const ${names} = require(${from});\n`,
  );
  return `${required.join('')}(async () => {${code.replace(imports, '')}})();\n`;
}

test.each(PACKAGES)('%s stands alone', async (folder) => {
  const cwd = await install(folder);
  const [{ code }] = examplesOf(`${folder}/README.md`, address).filter(({ language }) => language === 'js');
  const programs = { 'example.mjs': code, 'example.cjs': asCommonJs(code) };
  for (const [name, program] of Object.entries(programs)) {
    writeFileSync(join(cwd, name), program);
    rmSync(scratch('work'), { recursive: true, force: true });
    cpSync(scratch('files'), scratch('work'), { recursive: true });
    expect(await run(scratch('work'), process.execPath, join(cwd, name))).not.toBe('');
  }
  // Node's types are the user's own dependency.
  const types = ['--types', 'node', '--typeRoots', inRepository('node_modules/@types')];
  const flags = [
    '--noEmit',
    '--strict',
    '--checkJs',
    '--module',
    'nodenext',
    '--lib',
    'esnext',
    '--tsBuildInfoFile',
    'checked',
    '--incremental',
    ...types,
  ];
  await run(
    cwd,
    process.execPath,
    inRepository('node_modules/@typescript/native/bin/tsc'),
    ...flags,
    ...Object.keys(programs),
  );
});

describe('the command line runs the main job', () => {
  const covtinet = (cwd, line) =>
    run(cwd, process.execPath, 'node_modules/.bin/covtinet', ...line.split(' '));

  /** The README's steps, with no hub. */
  async function mainJob(cwd) {
    const { failures, test, report } = JSON.parse(await covtinet(cwd, 'quickstart --json --out out'));
    expect([failures, test.accuracy > 0.6, existsSync(join(cwd, report))]).toEqual([[], true, true]);
    for (const file of ['data.csv', 'new.csv']) cpSync(scratch('files', file), join(cwd, file));
    await covtinet(cwd, 'train data.csv --out model --test-fraction 0.2 --encoder none');
    await covtinet(cwd, 'predict model new.csv --out predictions.csv');
    expect(readFileSync(join(cwd, 'predictions.csv'), 'utf8')).toContain('predicted_label');
    await covtinet(cwd, 'export model --format bundle --out model.covtinet');
    expect(statSync(join(cwd, 'model.covtinet')).size).toBeGreaterThan(1000);
  }

  test('from the registry', async () => mainJob(await install(FOLDERS.at(-1))));

  describe.each([11, 12])('with npm %i', (major) => {
    const npmAt = (cwd, ...args) =>
      run(cwd, process.execPath, scratch(`tools/node_modules/npm-${major}/bin/npm-cli.js`), ...args);

    test('from packed tarballs', async () => {
      const cwd = emptyProject(scratch(`from-tarballs-${major}`));
      await npmAt(scratch('repository'), 'pack', '--workspaces', '--pack-destination', cwd);
      const tarballs = readdirSync(cwd).filter((name) => name.endsWith('.tgz'));
      await npmAt(cwd, 'install', ...tarballs.map((name) => `./${name}`));
      await mainJob(cwd);
    });

    test('from a git URL', async () => {
      const cwd = emptyProject(scratch(`from-git-${major}`));
      await npmAt(cwd, 'install', '--allow-git=root', `git+${pathToFileURL(scratch('repository'))}`);
      await mainJob(cwd);
    });
  });
});
