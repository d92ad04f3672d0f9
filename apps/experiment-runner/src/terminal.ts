import type { RunControl } from '@covtinet/core';
import { fstatSync, writeFileSync } from 'node:fs';
import { ProgressDisplay } from './progress-display.js';

const SIGNAL_EXIT_CODES = { SIGINT: 130, SIGTERM: 143 };
/** How long a job may take to stop by itself, after which it is stuck waiting, as for a line of input. */
const STOP_GRACE_MS = 10_000;

export const display = new ProgressDisplay(process.stderr);

/** The reason of a job's signal when the user stops it. */
export class Interrupted extends Error {
  constructor(readonly exitCode: number) {
    super('Stopped.');
  }
}

let shared: RunControl | undefined;

/** Shows progress on stderr, and turns the first Ctrl-C into an orderly stop. A second one ends the process. */
export function control(): RunControl {
  if (shared) return shared;
  const controller = new AbortController();
  for (const [name, exitCode] of Object.entries(SIGNAL_EXIT_CODES)) {
    process.once(name, () => {
      controller.abort(new Interrupted(exitCode));
      process.stdin.destroy();
      setTimeout(() => process.kill(process.pid, name), STOP_GRACE_MS).unref();
    });
  }
  return (shared = { signal: controller.signal, onProgress: (event) => display.show(event) });
}

const stdoutIsFile = fstatSync(process.stdout.fd).isFile();

/** Names stdout in an error such as a full disk. */
export async function explainStdoutError(error: unknown): Promise<unknown> {
  const { explainFileError } = await import('@covtinet/core/node');
  return explainFileError(error, 'standard output');
}

/** Writes to stdout and ends the line, waiting while a slow reader catches up. */
export async function print(text: string): Promise<void> {
  if (stdoutIsFile) return printToFile(text);
  if (process.stdout.isTTY) display.clear();
  // If the write fails, the stream's error listener ends the process.
  if (!process.stdout.write(`${text}\n`)) await new Promise((resume) => process.stdout.once('drain', resume));
}

/** `process.stdout` takes a write that a filling disk cut short for a whole one. */
async function printToFile(text: string): Promise<void> {
  try {
    writeFileSync(process.stdout.fd, `${text}\n`);
  } catch (error) {
    throw await explainStdoutError(error);
  }
}

export function printJson(value: unknown): Promise<void> {
  return print(JSON.stringify(value));
}

/** Control characters in users' text would otherwise be commands to the terminal. */
export function plain(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ');
}

/** Aligns rows into columns: the first to the left, the others to the right. */
export function table(rows: (string | number)[][]): string {
  const cells = rows.map((row) => row.map((cell) => plain(String(cell))));
  // Non-spacing marks take no column of their own.
  const width = (cell = ''): number => [...cell.replace(/[\p{Mn}\p{Cf}]/gu, '')].length;
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, width(row[column])), 0),
  );
  const pad = (cell: string, column: number): string => {
    const gap = ' '.repeat(Math.max(0, widths[column] - width(cell)));
    return column === 0 ? cell + gap : gap + cell;
  };
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

export const percent = (share: number | null): string =>
  share === null ? '-' : `${(100 * share).toFixed(1)}%`;
