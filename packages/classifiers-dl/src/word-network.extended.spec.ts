import { expect, test } from '@jest/globals';
import { Random, underPrefix, withPrefix } from '@covtinet/core';
import { readSafetensors, writeSafetensors } from '@covtinet/core/node';
import { gradients, openBackend, parametersOf } from '@covtinet/tensor';
import { Scope, singleLabel } from '@covtinet/training';
import { runReference } from '../../../tools/jest/references.js';
import { scratchFolder } from '../../../tools/jest/scratch.js';
import { acnn } from './architectures/acnn.js';
import { NETWORK_KINDS } from './kinds.js';
import { networkSettings } from './settings.js';
import { wordNetwork } from './word-network.js';

const scratch = scratchFolder();
const WORDS = 400;
const CLASS_WEIGHTS = [1, 0.7, 1.6];
const OPTIMIZER = { learningRate: 0.001, rowLearningRate: 0, weightDecay: 0.01, clipNorm: 1 };

/** The largest difference, relative to the largest expected value. */
function relativeError(actual, expected) {
  expect(actual.length).toBe(expected.length);
  const largest = (values) => values.reduce((top, value) => Math.max(top, Math.abs(value)), 0);
  return largest(expected.map((value, index) => value - actual[index])) / largest(expected);
}

function normals(random, shape, scale = 1) {
  const size = shape.reduce((a, b) => a * b);
  return { shape, data: new Float32Array(size).map(() => scale * random.normal()) };
}

test.each([
  ['CovTiNet at 300 dimensions', [300, 300], {}],
  ['the average of unequal widths', [24, 40, 32], {}],
  ['concat', [24, 40], { fusion: 'concat' }],
  ['concat-PCA', [24, 40], { fusion: 'pca' }],
  ['no position encoding', [32, 32], { positionEncoding: false }],
  ['no attention', [32, 32], { attention: false }],
  ['ACNN on plain vectors', [32], { positionEncoding: false, attention: false }],
])('%s: logits, gradients and 20 losses equal PyTorch’s to 1e-4', async (name, dims, overrides) => {
  const random = new Random(name);
  const settings = networkSettings.parse({ dropout: 0, ...overrides });
  const tables = dims.map((dim) => normals(random, [WORDS, dim]));
  const pca = { mean: normals(random, [64]), basis: normals(random, [64, 40], 1 / 8) };
  const embeddings = tables.map(({ data, shape: [, dim] }) => ({
    dim,
    rowsOf: (words) =>
      Float32Array.from(words.flatMap((word) => [...data.subarray(word * dim, (+word + 1) * dim)])),
  }));
  const parts = { settings, embeddings, pca: { mean: pca.mean.data, basis: pca.basis.data } };
  const network = wordNetwork({ ...parts, architecture: acnn, classes: 3 });
  // Zipf-like words in texts of 1 to 256 words; every other batch is of short texts.
  const batches = Array.from({ length: 20 }, (_, step) => ({
    texts: Array.from({ length: 12 }, (_, row) =>
      Array.from({ length: row === 0 ? 1 : 1 + random.below(step % 2 ? 20 : 256) }, () =>
        Math.floor(random.next() ** 3 * WORDS),
      ),
    ),
    targets: Array.from({ length: 12 }, () => random.below(3)),
  }));

  const objective = singleLabel(CLASS_WEIGHTS);
  const steps = batches.map(({ texts, targets }) => {
    const { layout, feeds, order } = network.collate(texts.map((text) => text.map(String)));
    return { layout, order, feeds: { ...feeds, ...objective.feeds(order.map((row) => [targets[row]])) } };
  });
  const scope = new Scope();
  const logits = network.logits(scope, steps[0].layout);
  const weights = scope.initialWeights(1);
  // Biases start at 0 and gains at 1, which would hide a mistake in their use.
  for (const { data, shape } of Object.values(weights)) {
    if (shape.length === 1) data.forEach((value, index) => (data[index] = value + 0.1 * random.normal()));
  }

  await writeSafetensors(scratch('given.safetensors'), {
    ...weights,
    ...withPrefix('tables', { ...tables }),
    ...withPrefix('pca', pca),
  });
  const expectedLosses = runReference('covtinet_parity.py', [], {
    folder: scratch(),
    settings: { fusion: settings.fusion, position: settings.positionEncoding, attention: settings.attention },
    batches,
    classWeights: CLASS_WEIGHTS,
    optimizer: OPTIMIZER,
  });
  const { arrays: expected } = await readSafetensors(scratch('expected.safetensors'));

  const backend = await openBackend({ threads: 2 });
  const loss = objective.loss(logits);
  const parameters = parametersOf(loss);
  const program = await backend.compile([logits, ...gradients(loss, parameters)], weights);
  const [ourLogits, ...slopes] = await program.run(steps[0].feeds);
  const inOurOrder = steps[0].order.flatMap((row) => [
    ...expected.logits.data.subarray(3 * row, 3 * row + 3),
  ]);
  const errors = { logits: relativeError(ourLogits.data, inOurOrder) };
  const expectedSlopes = underPrefix('gradients', expected);
  expect(parameters.length).toBe(Object.keys(expectedSlopes).length);
  parameters.forEach(({ operation: { name } }, index) => {
    errors[name] = relativeError(slopes[index].data, expectedSlopes[name].data);
  });

  const trainer = backend.train({ weights });
  const graphs = new Map(
    steps.map(({ layout }) => [layout, objective.loss(network.logits(new Scope(), layout))]),
  );
  for (const [step, { layout, feeds }] of steps.entries()) {
    const [result] = await trainer.take([
      { passes: [{ loss: graphs.get(layout), feeds }], update: { ...OPTIMIZER, step: step + 1 } },
    ]);
    errors[`loss ${step + 1}`] = relativeError([result.loss], [expectedLosses[step]]);
  }
  await Promise.all([program.dispose(), trainer.dispose()]);
  expect(Object.entries(errors).filter(([, error]) => !(error < 1e-4))).toEqual([]);
});

test.each(['cnn', 'dcnn', 'vdcnn', 'lstm', 'bilstm', 'a-bilstm'])(
  '%s: logits and gradients equal PyTorch’s to 1e-4',
  async (kind) => {
    const random = new Random(kind);
    const { options, body } = NETWORK_KINDS.find(({ name }) => name === kind);
    const settings = networkSettings.parse({ ...options.parse({}), dropout: 0, filters: 24, units: 20 });
    const table = normals(random, [WORDS, 32]);
    const rowsOf = (words) =>
      Float32Array.from(words.flatMap((word) => [...table.data.subarray(word * 32, (+word + 1) * 32)]));
    const network = wordNetwork({
      ...(await body()),
      settings,
      embeddings: [{ dim: 32, rowsOf }],
      classes: 3,
    });
    const texts = Array.from({ length: 12 }, (_, row) =>
      Array.from({ length: 1 + row * random.below(6) }, () => random.below(WORDS)),
    );
    const { layout, feeds, order } = network.collate(texts.map((text) => text.map(String)));

    const [scope, objective] = [new Scope(true), singleLabel([1, 1, 1])];
    const logits = network.logits(scope, layout);
    const weights = scope.initialWeights(1);
    for (const { data, shape } of Object.values(weights))
      if (shape.length === 1) data.forEach((value, index) => (data[index] = value + 0.1 * random.normal()));
    await writeSafetensors(scratch('given.safetensors'), { ...weights, table });
    const targets = order.map((row) => row % 3);
    runReference('word_networks.py', [], {
      folder: scratch(),
      kind,
      settings,
      texts: order.map((row) => texts[row]),
      targets,
    });
    const { arrays: expected } = await readSafetensors(scratch('expected.safetensors'));

    const loss = objective.loss(logits);
    const parameters = parametersOf(loss);
    const outputs = Object.fromEntries(
      gradients(loss, parameters).map((slope, index) => [parameters[index].operation.name, slope]),
    );
    // Prediction has a graph of its own, which differs in its numbers only where it normalises batches.
    const predicted = kind === 'vdcnn' ? logits : network.logits(new Scope(), layout);
    const program = await (
      await openBackend()
    ).compile([logits, predicted, ...Object.values(outputs)], weights);
    const values = await program.run({ ...feeds, ...objective.feeds(targets.map((target) => [target])) });
    await program.dispose();
    const errors = ['logits', 'logits', ...Object.keys(outputs)].map((name, index) => [
      name,
      relativeError(values[index].data, expected[name].data),
    ]);
    expect(errors.filter(([, error]) => !(error < 1e-4))).toEqual([]);
  },
);
