import { loadModel, type LoadOptions } from '@covtinet/classifiers-core/node';
import type { Classifier, RunControl, StoredModel } from '@covtinet/core';
import { readModel } from '@covtinet/core/node';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { catalog } from './catalog.js';

/** The model that `source` names: one of our folders, or a fine-tuned classifier of the hub or of a folder. */
export async function readStored(source: string, control?: RunControl): Promise<StoredModel> {
  const has = (file: string): boolean => existsSync(join(source, file));
  if (has('model.json') || !(source.startsWith('hf:') || has('config.json'))) return readModel(source);
  return (await import('@covtinet/transformer-finetune')).importClassifier(source, control);
}

/** Opens a saved model or a fine-tuned `hf:` classifier. `Label` is the caller's word for what its labels are. */
export function load<Label extends string = string>(
  source: string,
  options?: LoadOptions,
): Promise<Classifier<Label>> {
  return loadModel(catalog, source, options, readStored);
}
