// What a folder and the hub have in common.
import type { ByteFile } from './byte-file.js';

/** The files of a pretrained model. */
export interface Source {
  /** The hub id, or the folder's own name. */
  name: string;
  /** What changes when the files do. */
  version: string;
  has(file: string): boolean;
  /** Where the file lies on this machine, once it has been fetched. */
  path(file: string): Promise<string>;
  /** A file of which only the parts that are read need be fetched. */
  parts?(file: string): Promise<ByteFile>;
  /** The size of a file that is on the hub alone, and otherwise zero. */
  bytesToFetch?(file: string): Promise<number>;
  /** Throws unless the hub answers. */
  requireHub?(): Promise<void>;
  /** Call this once all that a model needs has been read. */
  complete?(): Promise<void>;
}

export interface HubReference {
  id: string;
  /** Within the model's repository; empty for its top. */
  folder: string;
  /** A branch, a tag or a commit. */
  revision: string;
}

/** Whether a name from a listing or a config stays within the model's folder. */
export const isInside = (path: string): boolean =>
  path.split('/').every((segment) => !/^\.{0,2}$|[\\:\0]/.test(segment));
