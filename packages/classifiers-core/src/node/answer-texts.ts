import type { EngineSettings, StoredModel } from '@covtinet/core';
import type { Computed, PoolData } from '@covtinet/core/node';
import { openModel } from '../open-model.js';
import { engineOf, importCatalog } from './catalog.js';

export interface Served {
  catalog: string;
  model: StoredModel;
  engine: EngineSettings;
}

const BLANK_REMARK = 'hold nothing that the model knows, so their scores say nothing of them.';

let opened: ReturnType<typeof openModel> | undefined;

/** A text's values are its probabilities, then its familiarity or NaN. */
export async function answerTexts(
  texts: string[],
  { catalog, model, engine, threads }: PoolData<Served>,
): Promise<Computed> {
  opened ??= importCatalog(catalog).then((found) =>
    openModel(model, engineOf(found, { ...engine, threads })),
  );
  const { probabilities, familiarity, remarks, blank } = await (await opened)(texts);
  const width = model.manifest.labels.length + 1;
  const values = new Float64Array(texts.length * width);
  probabilities.forEach((row, text) => {
    values.set(row, text * width);
    values[(text + 1) * width - 1] = familiarity?.[text] ?? NaN;
  });
  return { values, remarks: { ...remarks, [BLANK_REMARK]: blank } };
}
