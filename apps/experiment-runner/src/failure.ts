import { control, display, Interrupted } from './terminal.js';

/** Tells the user what went wrong and returns the exit code: 2 for their input, 1 for our fault. */
export async function exitCodeOf(error: unknown): Promise<number> {
  const reason = control().signal?.reason;
  if (reason instanceof Interrupted) {
    display.line(reason.message);
    return reason.exitCode;
  }
  const { InputError } = await import('@covtinet/core');
  if (error instanceof InputError) {
    display.line(`error: ${error.message}`);
    return 2;
  }
  display.line(error instanceof Error ? (error.stack ?? error.message) : String(error));
  return 1;
}
