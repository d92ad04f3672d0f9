// The entry for browsers and edge workers. It leaves the networks out, since a bundler that does not split its output
// would put their code and ONNX Runtime into every page.
import { classicHost } from './classic-host.js';
import type { Open } from './model.js';
import { openBundle } from './open-bundle.js';
import { readSource } from './read-source.js';

export type { BundleSource, Model, Prediction, PredictOptions } from './model.js';

export const open: Open = async (source) => openBundle(await readSource(await source), classicHost);
