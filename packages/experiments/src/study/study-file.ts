import { InputError } from '@covtinet/core';
import { explainFileError } from '@covtinet/core/node';
import { closest, distance } from 'fastest-levenshtein';
import { readFile, stat } from 'node:fs/promises';
import { isMap, isScalar, isSeq, LineCounter, parseDocument, type Document, type Node } from 'yaml';
import type { z } from 'zod';

const MAX_BYTES = 1e6;
/** A name that differs from another in more letters is no misspelling of it. */
const MOST_SLIPS = 2;

export type Place = readonly PropertyKey[];

/** A study's YAML, which can say on which line a fault lies. */
export class StudyFile {
  private constructor(
    readonly file: string,
    private readonly document: Document,
    private readonly lines: LineCounter,
  ) {}

  static async open(file: string): Promise<StudyFile> {
    const text = await stat(file)
      .then(({ size }) => {
        if (size > MAX_BYTES)
          throw new InputError('too-large', 'A study file may be 1 MB at most.', { file });
        return readFile(file, 'utf8');
      })
      .catch((error: unknown) => Promise.reject(explainFileError(error, file)));
    const lineCounter = new LineCounter();
    const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });
    const [error] = document.errors;
    if (error)
      throw new InputError('bad-file', `${error.message}.`, {
        file,
        line: lineCounter.linePos(error.pos[0]).line,
      });
    return new StudyFile(file, document, lineCounter);
  }

  get content(): unknown {
    try {
      return this.document.toJS();
    } catch (cause) {
      throw new InputError('bad-file', `${(cause as Error).message}.`, { file: this.file, cause });
    }
  }

  refuse(place: Place, problem: string, remedy?: string): InputError {
    let node = this.document.contents as Node | null;
    let offset = node?.range?.[0] ?? 0;
    for (const key of place) {
      const pair = isMap(node)
        ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
        : undefined;
      node = (pair?.value ??
        (isSeq(node) && typeof key === 'number' ? node.items[key] : null)) as Node | null;
      offset = ((pair?.key as Node | undefined) ?? node)?.range?.[0] ?? offset;
    }
    return new InputError('bad-option', problem, {
      file: this.file,
      line: this.lines.linePos(offset).line,
      remedy,
    });
  }

  unknown(place: Place, kind: string, given: string, valid: readonly string[]): InputError {
    const nearest = closest(given, valid);
    const isClose = distance(given.toLowerCase(), nearest.toLowerCase()) <= MOST_SLIPS;
    return this.refuse(
      place,
      `There is no ${kind} "${given}".`,
      isClose ? `Did you mean "${nearest}"?` : `Use one of: ${[...new Set(valid)].join(', ')}.`,
    );
  }

  /** Parses `value`, whose parts lie where `placeOf` says. */
  parse<Schema extends z.ZodType>(
    schema: Schema,
    value: unknown,
    placeOf = (path: Place): Place => path,
  ): z.output<Schema> {
    const { data, error } = schema.safeParse(value, { reportInput: true });
    if (!error) return data;
    // A misspelt key is also a missing one, and the first is the cause.
    const issues = error.issues.flatMap((issue) => innermost(issue));
    const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
    const place = placeOf(issue.path);
    if (issue.code === 'unrecognized_keys')
      throw this.unknown([...place, issue.keys[0]], 'setting', issue.keys[0], issue.message.split(' '));
    const setting = issue.path.findLast((key) => typeof key === 'string');
    if (issue.code === 'invalid_value' && typeof issue.input === 'string')
      throw this.unknown(place, String(setting), issue.input, issue.values.map(String));
    const isMissing = setting && issue.input === undefined;
    const entry = issue.path.slice(0, -1).reduce((inner, key) => Object(inner)[key], value);
    const misspelt =
      isMissing && Object.keys(Object(entry)).find((key) => distance(key, setting) <= MOST_SLIPS);
    if (misspelt) throw this.unknown(place.with(-1, misspelt), 'setting', misspelt, [setting]);
    throw this.refuse(
      place,
      isMissing ? `"${setting}" is missing.` : `${setting ?? 'The study'}: ${issue.message}.`,
    );
  }
}

/** Of the forms that a value may take, the faults of the one that it came closest to. */
function innermost(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== 'invalid_union' || issue.errors.length === 0) return [issue];
  const isOtherForm = ([first]: z.core.$ZodIssue[]): boolean =>
    first.code === 'invalid_type' && first.path.length === 0;
  const nearest = issue.errors.find((faults) => !isOtherForm(faults)) ?? issue.errors.at(-1)!;
  return nearest.flatMap((inner) => innermost({ ...inner, path: [...issue.path, ...inner.path] }));
}
