/** What was wrong with the caller's input, for programs that act on it. */
export type InputErrorCode =
  | 'bad-option'
  | 'missing-file'
  | 'bad-file'
  | 'bad-column'
  | 'bad-data'
  | 'bad-model'
  | 'download-failed'
  | 'unavailable'
  | 'too-large'
  | 'too-slow'
  | 'output-exists'
  | 'cannot-resume'
  | 'diverged';

export interface InputErrorFacts {
  file?: string;
  /** 1-based line, or row of a sheet. */
  line?: number;
  /** What to do about it, as a sentence. */
  remedy?: string;
  cause?: unknown;
}

/** A fault that the caller can mend. The message reads `file:line: problem. Remedy.` */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly file?: string;
  readonly line?: number;
  readonly remedy?: string;

  constructor(
    readonly code: InputErrorCode,
    readonly problem: string,
    { file, line, remedy, cause }: InputErrorFacts = {},
  ) {
    const place = [file, line].filter((part) => part !== undefined).join(':');
    super([place && `${place}:`, problem, remedy].filter(Boolean).join(' '), { cause });
    this.file = file;
    this.line = line;
    this.remedy = remedy;
  }
}
