import { countBreaks } from '@covtinet/text-files';
import Papa from 'papaparse';
import type { RawRow } from './format.js';
import { GUARD, unguard } from './formula-guard.js';

export interface Dialect {
  separator: string;
  /** Whether `"` wraps a field, or is only text. */
  quoted: boolean;
}

/** Parses blocks of whole lines, holding back a row whose quotes are still open. */
export class DelimitedParser {
  /** The line on which the next row starts. */
  line = 1;
  /** The text of an unfinished row. */
  rest = '';
  /** The next row has a quote inside a quoted field that is not doubled. Nothing more is parsed. */
  malformed = false;

  parse(block: string, { separator, quoted }: Dialect): RawRow[] {
    const text = this.rest + block;
    const parser = new Papa.Parser({
      delimiter: separator,
      // LF with the CR taken off by hand, so that a file may mix the two line ends.
      newline: '\n',
      fastMode: quoted ? undefined : true,
    });
    const { data, errors } = parser.parse(text, 0, true) as Papa.ParseResult<string[]>;
    this.malformed = errors.length > 0;
    if (this.malformed) data.length = errors[0].row!;
    const hasGuards = text.includes(GUARD);
    // Papa's `step` would say where each row ends, but makes several objects for each. Its line breaks say so too.
    const isLineEach = countBreaks(text) === data.length;
    let end = -1;
    const rows = data.map((parsed): RawRow => {
      const { line } = this;
      const lines = isLineEach ? 1 : 1 + countBreaks(parsed.join(''));
      for (let passed = 0; passed < lines; passed++) end = text.indexOf('\n', end + 1);
      this.line += lines;
      const last = parsed[parsed.length - 1];
      // A cell in quotes has already lost the CR that follows it.
      if (text[end - 1] === '\r' && text.endsWith(last, end)) parsed[parsed.length - 1] = last.slice(0, -1);
      // A list that grew by pushing has room for 17 cells, and a copy has none to spare.
      return { line, cells: hasGuards ? parsed.map(unguard) : parsed.slice() };
    });
    this.rest = text.slice(end + 1);
    return rows;
  }
}
