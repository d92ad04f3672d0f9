// Prints what publint and are-the-types-wrong find in packed packages. Run it where both are installed.
import { checkPackage, createPackageFromTarballData } from '@arethetypeswrong/core';
import { publint } from 'publint';

const problems = [];
for (const url of process.argv.slice(2)) {
  const tarball = await (await fetch(url)).arrayBuffer();
  const { messages } = await publint({ pack: { tarball }, level: 'warning' });
  const analysis = await checkPackage(createPackageFromTarballData(new Uint8Array(tarball)));
  // The ESM-only profile: the other two modes stand for a Node that cannot require() an ES module.
  const typed = (analysis.problems ?? []).filter(
    ({ resolutionKind }) => !['node10', 'node16-cjs'].includes(resolutionKind),
  );
  problems.push(...[...messages, ...typed].map((problem) => ({ url, ...problem })));
}
console.log(JSON.stringify(problems));
