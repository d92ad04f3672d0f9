import { expect, test } from '@jest/globals';
import { FOLDERS, isOurs, manifestOf } from '../../../tools/checks/manifests.js';

const MANIFESTS = new Map(FOLDERS.map(manifestOf).map((manifest) => [manifest.name, manifest]));
const TABLE_READERS = ['@covtinet/datasets', 'papaparse', 'hyparquet', 'read-excel-file', 'write-excel-file'];
const MODELS = /^@covtinet\/(classifiers-|embeddings|transformer-|training|positional-|ensemble-)/;

/** What npm installs with a package. It installs the peers that are not optional. */
function installedWith(name) {
  const installed = new Set([name]);
  for (const next of installed.values().filter(isOurs)) {
    const { dependencies, optionalDependencies, peerDependencies, peerDependenciesMeta } =
      MANIFESTS.get(next);
    const peers = Object.keys(peerDependencies ?? {}).filter(
      (peer) => !peerDependenciesMeta?.[peer]?.optional,
    );
    for (const other of [...Object.keys({ ...dependencies, ...optionalDependencies }), ...peers])
      installed.add(other);
  }
  return installed;
}

const readersOf = (name) => TABLE_READERS.filter((reader) => installedWith(name).has(reader));

test.each([...MANIFESTS.keys()].filter((name) => MODELS.test(name)))(
  '%s installs no table reader',
  (name) => {
    expect(readersOf(name)).toEqual([]);
  },
);

test('classify installs them all', () => {
  expect(readersOf('@covtinet/classify')).toEqual(TABLE_READERS);
});

test.each(['classifiers-classic', 'classifiers-core', 'ensemble-voting', 'embeddings'])(
  '%s installs no ONNX Runtime',
  (name) => {
    expect(installedWith(`@covtinet/${name}`)).not.toContain('onnxruntime-node');
  },
);
