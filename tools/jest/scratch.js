import { afterAll } from '@jest/globals';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Makes a folder that lasts for one spec file, and returns a function that names paths inside it. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'covtinet-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (...parts) => join(folder, ...parts);
}
