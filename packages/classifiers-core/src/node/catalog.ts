import type { EngineSettings, PredictionOptions } from '@covtinet/core';
import type { AnyKind, Engine } from '../kind.js';
import { requireKind } from '../kind-table.js';

/** The kinds that a program offers. Worker threads import it again, as the export `catalog` of the module at `url`. */
export interface Catalog {
  url: URL;
  /** The first is the default. */
  kinds: readonly AnyKind[];
  /** Imports @covtinet/tensor, if a kind `usesBackend`. Other kinds then install no ONNX Runtime. */
  backends?: () => Promise<{
    chooseEngine(options?: PredictionOptions): Promise<EngineSettings>;
    openBackend(options?: PredictionOptions): Promise<unknown>;
  }>;
}

export async function importCatalog(url: string): Promise<Catalog> {
  return (await import(url)).catalog;
}

/** The engine of one thread. Its back end opens when it is first asked for. */
export function engineOf({ kinds, backends }: Catalog, settings: EngineSettings): Engine {
  let backend: Promise<unknown> | undefined;
  return {
    threads: settings.threads,
    int8: settings.int8,
    backend: () => (backend ??= backends!().then(({ openBackend }) => openBackend(settings))),
    kindOf: (model) => requireKind(kinds, model),
  };
}
