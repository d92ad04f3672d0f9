// The API reference, which `npm run api` writes.
import { inRepository } from '../jest/sample.js';

/** TypeDoc would call a package by the path of its entry, such as `classify/src`. */
function nameByPackage({ converter }) {
  converter.on('resolveBegin', ({ project }) => {
    for (const module of project.children) module.name = `@covtinet/${module.name.replace('/src', '')}`;
  });
}

export default {
  name: 'CovTiNet',
  entryPoints: ['../../packages/*/src/index.ts'],
  tsconfig: inRepository('tools/build/tsconfig.api.json'),
  out: inRepository('out/api'),
  plugin: [nameByPackage],
  readme: 'none',
  excludeExternals: true,
  skipErrorChecking: true,
  // A shape in a comment, such as `[texts, length]: …`, is no link to a file.
  validation: { notExported: false, invalidPath: false },
};
