// Distilling as a kind of its own, so that it runs on a training thread.
import { CLASSIC_KINDS } from '@covtinet/classifiers-classic/kinds';
import { defineKind } from '@covtinet/classifiers-core';
import type { Catalog } from '@covtinet/classifiers-core/node';
import { z } from 'zod';
import type { Lessons } from './lessons.js';
import { studentOptions } from './options.js';

const [, logistic] = CLASSIC_KINDS;

const distilled = defineKind({
  name: 'distilled',
  about: "a linear model of another model's scores",
  options: { ...studentOptions.shape, lessons: z.custom<Lessons>() },
  composite: true,
  fit: async (task, settings, context) => (await import('./distil.js')).distil(task, settings, context),
  open: logistic.open,
});

export const catalog: Catalog = {
  url: new URL('../dist/catalog.js', import.meta.url),
  kinds: [distilled, logistic],
};
