import type { AnyExample } from '@covtinet/core';
import { readJson, type Source } from './step.js';

export type Fold = Record<'train' | 'valid' | 'test', AnyExample[]>;

/** A fold's number, or `final` for what the saved model learns from. That one's `valid` and `test` may be empty. */
export type FoldName = number | 'final';

export const foldFile = (fold: FoldName): string => `fold-${fold}.json`;
export const readFold = (data: Source, fold: FoldName): Promise<Fold> => readJson(data, foldFile(fold));
