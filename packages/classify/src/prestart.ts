import { prestartModelThread } from '@covtinet/classifiers-core/prestart';

/** Starts the thread that the next `train` or `load` will use, so that it loads while the rest of a program does. */
export function prestart(): void {
  prestartModelThread(import.meta.resolve('./catalog.js'), import.meta.resolve('@covtinet/task/presets'));
}
