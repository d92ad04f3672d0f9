// Packs the scorers of the other packages into this one, so that it installs nothing else.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'rolldown';

/**
 * Of Unicode's table of emoji, the normaliser reads only the names. To compress well, each code point is given as its
 * distance from the one in its place in the emoji before.
 */
const emojiNames = {
  name: 'emoji-names',
  load(id) {
    if (!id.endsWith('data-by-emoji.json')) return null;
    const table = JSON.parse(readFileSync(id, 'utf8'));
    const sorted = Object.keys(table).sort();
    const points = sorted.map((emoji) => Array.from(emoji, (letter) => letter.codePointAt(0)));
    const steps = points.map((own, at) => own.map((point, place) => point - (points[at - 1]?.[place] ?? 0)));
    const code = `
      const slugs = ${JSON.stringify(sorted.map((emoji) => table[emoji].slug).join(' '))}.split(' ');
      let points = [];
      export default Object.fromEntries(${JSON.stringify(steps.join(' '))}.split(' ').map((steps, at) => {
        points = steps.split(',').map((step, place) => Number(step) + (points[place] ?? 0));
        return [String.fromCodePoint(...points), { slug: slugs[at] }];
      }));`;
    return { code, moduleType: 'js' };
  },
};

const slimZod = {
  name: 'slim-zod',
  resolveId: (id) => (id === 'zod' ? join(import.meta.dirname, 'dist/slim-zod.js') : null),
};

/** Writes the licences of the libraries that went in. */
const licences = {
  name: 'licences',
  generateBundle(_, files) {
    const ids = Object.values(files).flatMap((file) => file.moduleIds ?? []);
    const folders = ids.flatMap((id) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? []);
    const notices = [...new Set(folders)].sort().map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
      const texts = readdirSync(folder)
        .filter((file) => /^(licen[cs]e|notice)/i.test(file))
        .map((file) => readFileSync(join(folder, file), 'utf8'));
      return [`${name} ${version} (${license})`, ...texts].join('\n\n');
    });
    this.emitFile({ type: 'asset', fileName: 'LICENSES.txt', source: notices.join('\n\n---\n\n') });
  },
};

const build = (folder, entries, plugins = []) => ({
  cwd: import.meta.dirname,
  input: entries.map((entry) => `dist/${entry}.js`),
  platform: 'browser',
  external: [/^node:/, /^onnxruntime-/],
  plugins: [...plugins, emojiNames, licences],
  transform: { target: 'es2024' },
  output: { dir: `dist/packed/${folder}`, cleanDir: true, minify: true },
});

export default defineConfig([
  build('classic', ['index'], [slimZod]),
  build('networks', ['networks', 'node']),
]);
