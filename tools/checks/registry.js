// A copy of this repository, and a Verdaccio on this machine to publish it to.
import { afterAll } from '@jest/globals';
import { execFile, spawn } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { inRepository } from '../jest/sample.js';
import { freePort } from '../jest/servers.js';

const TOOLS = [
  'npm-11@npm:npm@11',
  'npm-12@npm:npm@12',
  'verdaccio@6.10',
  'publint@0.3',
  '@arethetypeswrong/core@0.18',
];

// npm's own variables would tie a child to this workspace.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(package|lifecycle|config_(local_)?prefix)|NODE_PATH|JEST_WORKER_ID|INIT_CWD)/.test(name),
  ),
);
Object.assign(env, {
  ONNXRUNTIME_NODE_INSTALL: 'skip',
  npm_config_audit: 'false',
  npm_config_prefer_offline: 'true',
});

/** Gives what a program prints. If it fails, the error holds that too. */
export const run = (cwd, program, ...args) =>
  promisify(execFile)(program, args, { cwd, env, maxBuffer: Infinity }).then(
    ({ stdout }) => stdout,
    (error) => Promise.reject(new Error(`${error.message}${error.stdout}`)),
  );
export const npm = (cwd, ...args) => run(cwd, process.execPath, process.env.npm_execpath, ...args);

export function emptyProject(folder) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{}');
  return folder;
}

/** Commits the working tree, as it is, in a new repository, which borrows this one's tools and libraries. */
export async function copyRepository(folder) {
  const listed = await run(
    inRepository(''),
    'git',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  );
  for (const file of listed.split('\0').filter((name) => name && existsSync(inRepository(name))))
    cpSync(inRepository(file), join(folder, file));
  const steps = [
    'init -b main',
    'config user.name test',
    'config user.email test@example.com',
    'add .',
    'commit -m copy',
  ];
  for (const step of steps) await run(folder, 'git', ...step.split(' '));
  const link = (target, name) => symlinkSync(target, join(folder, 'node_modules', name));
  mkdirSync(join(folder, 'node_modules', '@covtinet'), { recursive: true });
  for (const name of readdirSync(inRepository('node_modules')))
    if (!name.includes('covtinet')) link(inRepository(`node_modules/${name}`), name);
  for (const name of readdirSync(join(folder, 'packages')))
    link(join(folder, 'packages', name), `@covtinet/${name}`);
}

let server;
afterAll(() => void server?.kill());

/** Installs the checking tools in `folder`, and starts a registry that knows no other. Gives its address. */
export async function startRegistry(folder) {
  await npm(emptyProject(folder), 'install', ...TOOLS);
  const host = `127.0.0.1:${await freePort()}`;
  const config = {
    storage: 'storage',
    listen: host,
    packages: { '**': { access: '$all', publish: '$all' } },
  };
  writeFileSync(join(folder, 'config.yaml'), JSON.stringify(config));
  server = spawn(process.execPath, ['node_modules/verdaccio/bin/verdaccio', '-c', 'config.yaml'], {
    cwd: folder,
    env,
  });
  await new Promise((resolve, reject) => {
    server.stdout.on('data', (text) => String(text).includes(host) && resolve());
    server.on('exit', () => reject(new Error('Verdaccio stopped.')));
  });
  return `http://${host}/`;
}
