// Follows each page's examples in order, in a folder of its own.
import { beforeAll, expect, test } from '@jest/globals';
import { readRows, writeRows } from '@covtinet/datasets';
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { launcher } from '../jest/command-line.js';
import { forRelease } from '../jest/release.js';
import { inRepository } from '../jest/sample.js';
import { scratchFolder } from '../jest/scratch.js';
import { examplesOf, exampleSite, writeExampleFiles } from './examples.js';

const scratch = scratchFolder();
const address = await exampleSite();
const PAGES = ['README.md', ...readdirSync(inRepository('docs')).map((name) => `docs/${name}`)].filter(
  (name) => name.endsWith('.md'),
);

/** On the other pages the default model goes without its encoder, which would take minutes in all. */
const WITH_HUB = ['docs/encoders.md', 'docs/models.md'];

beforeAll(async () => {
  await writeExampleFiles(scratch('files'));
  symlinkSync(inRepository('node_modules'), scratch('node_modules'), 'junction');
});

/** Stands in for whoever labels a sheet. The second annotator differs on one text. */
async function fillIn(file, differs) {
  const rows = [];
  for await (const chunk of readRows(file)) rows.push(...chunk.map(({ cells }) => cells));
  const labelled = rows.map((row, at) => ({ ...row, label: 'ab'[(at + (differs && at === 0)) % 2] }));
  await writeRows(file, [labelled], { force: true });
}

/** The pages that most readers follow. */
const FIRST_PAGES = ['README.md', 'docs/training.md', 'docs/data.md'];
const FOLLOWED = [...FIRST_PAGES, ...forRelease(PAGES.filter((page) => !FIRST_PAGES.includes(page)))];

test.each(FOLLOWED.filter((page) => examplesOf(page, address).length > 0))(
  'the examples of %s run',
  async (page) => {
    const cwd = scratch(page);
    cpSync(scratch('files'), cwd, { recursive: true });
    const env = {
      ...process.env,
      ...(!WITH_HUB.includes(page) && { HF_HUB_OFFLINE: '1', HF_HUB_CACHE: scratch('hub') }),
    };
    const node = (...args) =>
      expect(promisify(execFile)(process.execPath, args, { cwd, env })).resolves.toBeDefined();
    for (const { language, code, file } of examplesOf(page, address)) {
      if (language !== 'sh') {
        writeFileSync(join(cwd, file), code);
        if (language === 'js') await node(file);
        continue;
      }
      for (const [line, command] of code.matchAll(/^npx covtinet ([^#\n]*).*/gm)) {
        const args = command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
        await node(launcher, ...args);
        if (!line.includes('fills')) continue;
        const out = join(cwd, args[args.indexOf('--out') + 1]);
        const sheets = out.endsWith('.xlsx') ? [out] : readdirSync(out).map((name) => join(out, name));
        for (const [at, sheet] of sheets.entries()) await fillIn(sheet, at === 1);
      }
    }
  },
);

const READMES = ['packages', 'apps'].flatMap((root) =>
  readdirSync(inRepository(root)).map((name) => `${root}/${name}/README.md`),
);

test.each([...PAGES, ...READMES])('the links of %s lead somewhere', (page) => {
  const read = (file) => readFileSync(file, 'utf8');
  const anchorOf = ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const broken = [...read(inRepository(page)).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].filter(
    ([, path, anchor]) => {
      const file = path ? join(dirname(inRepository(page)), path) : inRepository(page);
      return (
        !existsSync(file) ||
        (anchor && ![...read(file).matchAll(/^#+ (.*)/gm)].map(anchorOf).includes(anchor))
      );
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});
