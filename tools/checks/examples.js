// The docs' examples, and the files that they name. Those are made from the bundled sample.
import { exportModel, train } from '@covtinet/classify';
import { writeRows } from '@covtinet/datasets';
import { writeVectors } from '@covtinet/embeddings-core';
import { trainGlove } from '@covtinet/embeddings-glove';
import { runStudy } from '@covtinet/experiments';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { inRepository, readSample } from '../jest/sample.js';
import { page, site, sitemap } from '../jest/site.js';
import { tinyCheckpoint } from '../jest/tiny-checkpoint.js';

/**
 * The `sh` and `js` blocks of a page, but for those under a comment that starts with "not run". A block that others
 * import names its `file` in its first line, as does a `yaml` block that is to be saved.
 */
export function examplesOf(file, address) {
  const blocks = readFileSync(inRepository(file), 'utf8').matchAll(
    /(?<!<!-- not run.*-->\n)^```(sh|js|yaml(?=\n# \w+\.yaml))\n([^]*?)^```/gm,
  );
  return Array.from(blocks, ([, language, code]) => ({
    language,
    file: /^(?:\/\/|#) (\w+\.(?:js|yaml))\n/.exec(code)?.[1] ?? 'example.mjs',
    code: code.replaceAll('https://example.com/sitemap.xml', address),
  }));
}

/** Serves some of the sample as news pages, and gives the address of their sitemap. */
export async function exampleSite() {
  const sample = await readSample();
  const pages = Object.fromEntries(sample.slice(0, 10).map(({ text }, at) => [`/${at}`, page(text)]));
  const routes = { ...pages };
  const { url } = await site(routes);
  routes['/sitemap.xml'] = sitemap(Object.keys(pages).map(url));
  return url('/sitemap.xml');
}

export async function writeExampleFiles(folder) {
  const sample = await readSample();
  const put = (name, content) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  };
  const rows = sample.slice(0, 60).map((row, at) => ({ ...row, date: `2020-0${3 + (at % 3)}-15` }));
  for (const name of 'data.csv news.csv new.csv labelled.csv labelled.xlsx tweets.csv tweets.tsv valid.tsv'.split(
    ' ',
  ))
    await writeRows(join(folder, name), [rows]);
  put('package.json', '{ "type": "module" }');
  const corpus = sample.map(({ text }) => `${text}\n`).join('');
  for (const name of ['corpus.txt', 'unlabelled.txt', 'tweets.txt']) put(name, corpus);
  put('corpus/1.txt.gz', gzipSync(corpus));
  put('cases.csv', 'date,cases\n2020-03-01,1\n2020-04-01,5\n2020-05-01,3\n');
  const vectors = await trainGlove(join(folder, 'corpus.txt'), { minCount: 1, dim: 20 });
  for (const name of ['vectors.bin', 'glove.bin', 'fasttext.bin', 'glove.vec'])
    await writeVectors(vectors, join(folder, 'vectors', name));
  put('questions.txt', `${vectors.words.slice(0, 4).join(' ')}\n`);

  // A folder comes before the hub model of its name.
  for (const id of ['FacebookAI/roberta-base', 'google-bert/bert-base-uncased']) {
    const edit = ({ config, weights }) => {
      const first = Object.entries(weights).filter(([name]) => name.includes('layer.0.'));
      for (let layer = 2; layer < 12; layer++)
        for (const [name, weight] of first) weights[name.replace('layer.0.', `layer.${layer}.`)] = weight;
      config.num_hidden_layers = 12;
    };
    await tinyCheckpoint(join(folder, id), { width: 4, words: vectors.words, edit });
  }
  const model = await train(rows, { model: 'svm' });
  for (const name of ['svm', 'cnn', 'roberta', 'sentiment']) await model.save(join(folder, `${name}-model`));
  await model.dispose();
  await exportModel(join(folder, 'svm-model'), join(folder, 'model.covtinet'), { format: 'bundle' });

  put('study.yaml', 'name: Topics\ndata: { train: labelled.csv }\nclassifiers: [{ model: svm }]\n');
  await runStudy(join(folder, 'study.yaml'), join(folder, 'finished'));
  cpSync(join(folder, 'finished', 'results.json'), join(folder, 'results.json'));
}
