import { loadModel, type LoadOptions } from '@covtinet/classifiers-core/node';
import type { Classifier, StoredModel } from '@covtinet/core';
import { readModel } from '@covtinet/core/node';
import { catalog } from './catalog.js';

/** The model that `source` names. */
export function readStored(source: string): Promise<StoredModel> {
  return readModel(source);
}

/** Opens a saved model of any kind. `Label` is the caller's word for what its labels are. */
export function load<Label extends string = string>(
  source: string,
  options?: LoadOptions,
): Promise<Classifier<Label>> {
  return loadModel(catalog, source, options, readStored);
}
